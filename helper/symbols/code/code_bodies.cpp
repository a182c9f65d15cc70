#include "symbols/code/code_bodies.h"

#include "symbols/catalog.h"
#include "symbols/code/disassembler.h"

namespace cppbench::symbols {

std::optional<CodeBodies::Place> CodeBodies::place_of(LocationId id) {
  const Location& location = catalog_[id];
  Module* module = location.module;
  if (!module || !module->file() || !can_disassemble(module->file()->architecture())) return std::nullopt;
  const InlineTree* tree = module->function_at(location.address);
  const void* description = tree ? static_cast<const void*>(tree) : location.symbol;
  if (!description) return std::nullopt;

  const auto [known, is_new] = by_description_.try_emplace(description);
  if (is_new) {
    std::vector<AddressRange> parts =
        tree ? tree->nodes()[0].ranges : module->symbols().parts_of(*location.symbol);
    std::sort(parts.begin(), parts.end(), [](const auto& a, const auto& b) { return a.begin < b.begin; });
    known->second = by_start_.try_emplace({module, parts[0].begin}, extents_.size()).first->second;
    if (known->second == extents_.size()) extents_.push_back({module, std::move(parts)});
  }
  return Place{known->second, location.address};
}

std::uint64_t CodeBodies::size_of(std::size_t body) const {
  std::uint64_t size = 0;
  for (const AddressRange& part : extents_[body].parts) size += part.end - part.begin;
  return size;
}

CodeBody CodeBodies::read(std::size_t index) {
  const Extent& extent = extents_[index];
  const ElfFile& file = *extent.module->file();
  std::error_code error;
  built_at_ = fs::last_write_time(file.path(), error);
  if (error) built_at_ = fs::file_time_type::max();

  CodeBody body{.module = extent.module->name(), .architecture = file.architecture()};
  for (const AddressRange& part : extent.parts) {
    body.parts.push_back(
        {part.begin, std::string(file.code_at(part.begin).substr(0, part.end - part.begin))});
  }
  body.contexts.push_back({catalog_.namer().at(*extent.module, extent.parts[0].begin)});
  add_spans(extent, body);
  add_targets(extent, body);
  return body;
}

void CodeBodies::add_spans(const Extent& extent, CodeBody& body) {
  Module& module = *extent.module;
  DebugInfo* info = module.debug_info();
  const InlineTree* tree = module.function_at(extent.parts[0].begin);
  std::vector<std::uint64_t> starts;
  for (std::size_t index = 1; tree && index < tree->nodes().size(); ++index) {
    const InlineTree::Node& node = tree->nodes()[index];
    body.contexts.push_back({catalog_.namer().of_inlined(module, node.die),
                             static_cast<std::int32_t>(node.parent),
                             number_compiled_file(info->file_of(node.die, DW_AT_call_file)),
                             static_cast<std::uint32_t>(node.die.number(DW_AT_call_line).value_or(0))});
    for (const AddressRange& range : node.ranges) starts.insert(starts.end(), {range.begin, range.end});
  }
  for (const AddressRange& part : extent.parts) {
    LineTable* lines = info ? info->lines_at(part.begin) : nullptr;
    std::vector<std::uint64_t> addresses = lines ? lines->row_starts(part) : std::vector<std::uint64_t>();
    addresses.push_back(part.begin);
    std::copy_if(starts.begin(), starts.end(), std::back_inserter(addresses),
                 [&](std::uint64_t address) { return part.contains(address); });
    std::sort(addresses.begin(), addresses.end());
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());

    std::unordered_map<std::uint32_t, std::int32_t> numbers;
    for (const std::uint64_t address : addresses) {
      CodeBody::Span& span = body.spans.emplace_back(CodeBody::Span{address});
      if (tree) span.context = static_cast<std::int32_t>(tree->innermost_at(address));
      const LineRow* row = lines ? lines->find(address) : nullptr;
      if (!row || row->line == 0) continue;
      const auto [number, is_new] = numbers.try_emplace(row->file);
      if (is_new) number->second = number_compiled_file(lines->file(row->file));
      span = {address, span.context, number->second, row->line, row->column};
    }
  }
}

void CodeBodies::add_targets(const Extent& extent, CodeBody& body) {
  const std::vector<std::uint64_t> starts = span_starts(body);
  for (const CodeBody::Part& part : body.parts) {
    for (const Instruction& instruction : disassemble(body.architecture, part.bytes, part.address, starts)) {
      if (!instruction.target) continue;
      const std::uint64_t target = *instruction.target;
      const bool stays = std::any_of(extent.parts.begin(), extent.parts.end(),
                                     [&](const AddressRange& range) { return range.contains(target); });
      if (stays && instruction.flow != Flow::call) continue;
      body.targets[target] = catalog_.namer().at(*extent.module, target);
    }
  }
}

std::int32_t CodeBodies::number_file(const std::string& path) {
  if (path.empty()) return CodeBody::kNone;
  const auto [entry, is_new] =
      file_numbers_.try_emplace(catalog_.namer().paths().of(path).identity, files_.size());
  if (is_new) {
    const fs::path& mirror = catalog_.search().source_mirror;
    const fs::path copy = mirror / fs::path(path).relative_path();
    std::error_code absent;
    files_.push_back({path, fs::file_time_type::max(),
                      !mirror.empty() && fs::exists(copy, absent) ? copy : fs::path(path)});
  }
  return entry->second;
}

std::int32_t CodeBodies::number_compiled_file(const std::string& spelling) {
  const std::int32_t number = number_file(catalog_.namer().paths().of(spelling).shown);
  if (number != CodeBody::kNone) files_[number].built_at = std::min(files_[number].built_at, built_at_);
  return number;
}

std::vector<std::uint64_t> span_starts(const CodeBody& body) {
  std::vector<std::uint64_t> starts;
  starts.reserve(body.spans.size());
  for (const CodeBody::Span& span : body.spans) starts.push_back(span.address);
  return starts;
}

}  // namespace cppbench::symbols
