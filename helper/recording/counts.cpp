#include "recording/counts.h"

#include <cstring>
#include <map>
#include <tuple>

#include "format/control.h"
#include "format/counts.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::recording {
namespace {

class CountsReader {
 public:
  CountsReader(const fs::path& path, const format::RunState& run) : path_(path), file_(path), run_(run) {}

  Counts read() {
    const format::counts::Header header = read_header();
    // A process that was killed may have claimed cells that it never filled.
    numbers_.assign(format::counts::kHeaderCells + header.used_cells, CountedContext::kNone);
    for (std::uint32_t index = format::counts::kHeaderCells; index < numbers_.size(); ++index) {
      const format::counts::Cell found = cell(index);
      if (found.kind > Kind::context) damaged(index);
      if (found.kind == Kind::context) add_context(index, found.context);
    }
    add_notes(header);
    return std::move(counts_);
  }

 private:
  using Kind = format::counts::Kind;

  [[noreturn]] void damaged(std::uint64_t index) const {
    fail("{} is damaged at cell {}; the program may have overwritten memory that is not its own",
         path_.string(), index);
  }

  std::size_t cells_in_file() const { return file_.bytes().size() / sizeof(format::counts::Cell); }

  format::counts::Header read_header() const {
    format::counts::Header header{};
    if (cells_in_file() >= format::counts::kHeaderCells)
      std::memcpy(&header, file_.bytes().data(), sizeof header);
    if (header.magic != format::counts::kMagic) fail("{} is not a recording of call counts", path_.string());
    if (header.version != format::counts::kVersion) {
      fail("{} has format {}, and this cppbench reads format {}; build the program again", path_.string(),
           header.version, format::counts::kVersion);
    }
    if (header.used_cells > cells_in_file() - format::counts::kHeaderCells)
      fail("{} is shorter than its header says", path_.string());
    return header;
  }

  format::counts::Cell cell(std::uint64_t index) const {
    format::counts::Cell found{};
    std::memcpy(&found, file_.bytes().data() + index * sizeof found, sizeof found);
    return found;
  }

  format::counts::Cell cell(std::uint64_t index, Kind kind) const {
    if (index < format::counts::kHeaderCells || index >= numbers_.size()) damaged(index);
    const format::counts::Cell found = cell(index);
    if (found.kind != kind) damaged(index);
    return found;
  }

  HookedFunction function_of_module(std::uint32_t index) const {
    constexpr std::size_t kLongestText = 8192;
    const format::counts::Module module = cell(index, Kind::module).module;
    const std::size_t size = std::size_t{module.path_size} + module.build_id_size;
    if (size > kLongestText) damaged(index);
    std::string text;
    for (std::uint64_t next = std::uint64_t{index} + 1; text.size() < size; ++next)
      text.append(cell(next, Kind::text).text.bytes, sizeof(format::counts::Text::bytes));
    return {.module_path = text.substr(0, module.path_size),
            .build_id = to_hex(text.substr(module.path_size, module.build_id_size)),
            .fully_counted = module.has_hooks != 0};
  }

  /// Each process has its own cell for a function, and they all become one.
  std::uint32_t function_number(std::uint32_t index) {
    const format::counts::Function stored = cell(index, Kind::function).function;
    std::uint32_t& number = numbers_[index];
    if (number != CountedContext::kNone) return number;
    HookedFunction function = stored.module != 0 ? function_of_module(stored.module) : HookedFunction{};
    function.address = stored.address;
    const auto [known, is_new] = function_numbers_.try_emplace(
        {function.address, function.module_path, function.build_id}, counts_.functions.size());
    if (is_new) counts_.functions.push_back(std::move(function));
    return number = known->second;
  }

  std::uint32_t context_number(std::uint32_t index) const {
    cell(index, Kind::context);
    if (numbers_[index] == CountedContext::kNone) damaged(index);
    return numbers_[index];
  }

  void add_context(std::uint32_t index, const format::counts::Context& stored) {
    CountedContext context{.function = function_number(stored.function),
                           .context_unknown = stored.parent == format::counts::kUnknownParent,
                           .calls_in_whole_run = stored.calls[0] + stored.calls[1]};
    context.calls = run_.narrowed != 0 ? stored.calls[1] : context.calls_in_whole_run;
    if (stored.parent != format::counts::kThreadRoot && !context.context_unknown)
      context.parent = context_number(stored.parent);
    numbers_[index] = counts_.contexts.size();
    counts_.contexts.push_back(context);
  }

  void add_notes(const format::counts::Header& header) {
    constexpr std::uint32_t kSuspiciousDepth = 4096;
    const bool cut_short = run_.main_ended_ns == 0;
    counts_.partial = cut_short || header.lost_calls != 0;
    counts_.lacks_contexts =
        header.limit_reached != 0 || header.lost_calls != 0 || header.deepest >= format::counts::kMostFrames;
    if (cut_short && header.deepest >= kSuspiciousDepth) {
      counts_.notes.push_back(warnings::kDeepCalls(format_count(header.deepest)));
    }
    if (header.limit_reached != 0) {
      counts_.notes.push_back(warnings::kContextLimit(format_count(header.context_limit)));
    }
    if (header.lost_calls != 0) {
      counts_.notes.push_back(warnings::kCallsLost(format_count(header.lost_calls)));
    }
  }

  fs::path path_;
  MappedFile file_;
  format::RunState run_;
  Counts counts_;
  std::vector<std::uint32_t> numbers_;  // for each cell, its index in `counts_`
  std::map<std::tuple<std::uint64_t, std::string, std::string>, std::uint32_t> function_numbers_;
};

format::RunState state_of_counted_run(const fs::path& folder) {
  const fs::path path = folder / format::kControlFile;
  const MappedFile file(path);
  format::Control control{};
  if (file.bytes().size() >= sizeof control) std::memcpy(&control, file.bytes().data(), sizeof control);
  if (control.magic != format::kControlMagic) fail("{} is not from this version of cppbench", path.string());
  return control.run;
}

}  // namespace

Counts read_counts(const fs::path& folder) {
  const fs::path path = folder / format::counts::kFile;
  if (!fs::exists(path) || fs::is_empty(path)) {
    return {.partial = true, .notes = {warnings::kNothingCounted()}};
  }
  return CountsReader(path, state_of_counted_run(folder)).read();
}

void CountsSum::add(const Counts& more) {
  std::vector<std::uint32_t> functions;
  for (const HookedFunction& function : more.functions) {
    const auto [known, is_new] = functions_.try_emplace(
        {function.address, function.module_path, function.build_id}, functions_.size());
    if (is_new) sum_.functions.push_back(function);
    functions.push_back(known->second);
  }
  std::vector<std::uint32_t> contexts;
  for (const CountedContext& context : more.contexts) {
    const std::uint32_t parent = context.parent == context.kNone ? context.kNone : contexts[context.parent];
    const std::uint32_t function = functions[context.function];
    const auto [known, is_new] =
        contexts_.try_emplace({parent, function, context.context_unknown}, contexts_.size());
    if (is_new) sum_.contexts.push_back({parent, function, 0, context.context_unknown});
    sum_.contexts[known->second].calls += context.calls;
    sum_.contexts[known->second].calls_in_whole_run += context.calls_in_whole_run;
    contexts.push_back(known->second);
  }
  sum_.partial |= more.partial;
  sum_.lacks_contexts |= more.lacks_contexts;
  add_new_kinds(sum_.notes, more.notes);
}

}  // namespace cppbench::recording
