#include "symbols/heap/interception.h"

#include <elfutils/libdwelf.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "symbols/dwarf/debug_info.h"
#include "symbols/heap/detour.h"
#include "symbols/names/mangling.h"

namespace cppbench::symbols {
namespace {

using format::heap::Action;
using format::heap::kFunctions;

/// What allocators define for the sake of other systems' programs. Today's glibc declares none of them.
constexpr std::array<std::string_view, 6> kOldAliases{"cfree",      "vfree",           "reallocf",
                                                      "reallocarr", "_aligned_malloc", "__posix_memalign"};

struct DefinedFunction {
  std::string_view name;
  std::uint64_t size = 0;
  bool is_local = false;

  std::string readable_name() const { return readable_symbol(source_symbol(name)); }
};

/// Every name of every function, by address.
using DefinedFunctions = std::multimap<std::uint64_t, DefinedFunction>;

DefinedFunctions functions_defined_in(const ElfFile& file) {
  const ElfFile::Section* table = file.section(".symtab");
  if (table == nullptr)
    fail("the program has been stripped of its symbols, so its allocator cannot be found.");
  DefinedFunctions functions;
  Elf_Data* data = elf_getdata(table->handle, nullptr);
  GElf_Sym symbol;
  for (int index = 0; data != nullptr && gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    const char* name = elf_strptr(file.handle(), table->header.sh_link, symbol.st_name);
    if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
      functions.insert({symbol.st_value, {name, symbol.st_size, GELF_ST_BIND(symbol.st_info) == STB_LOCAL}});
  }
  return functions;
}

/// One of kFunctions that the executable defines.
struct OwnFunction {
  std::uint8_t index = 0;
  std::uint64_t entry = 0;
  DefinedFunction symbol;

  const format::heap::Function& row() const { return kFunctions[index]; }
};

class InterceptionPlanner {
 public:
  explicit InterceptionPlanner(const ElfFile& file) : file_(file), functions_(functions_defined_in(file)) {
    for (auto function = functions_.begin(); function != functions_.end(); ++function) {
      const auto [known, is_new] = by_name_.try_emplace(function->second.name, function);
      if (!function->second.is_local) known->second = function;
    }
    find_own_functions();
  }

  Interception plan() && {
    const void* id = nullptr;
    const std::size_t id_size = std::max<ssize_t>(dwelf_elf_gnu_build_id(file_.handle(), &id), 0);
    std::copy_n(static_cast<const std::uint8_t*>(id), std::min(id_size, sizeof result_.plan.build_id),
                result_.plan.build_id);

    std::map<std::uint8_t, std::string> obstacles = inlined_functions();
    std::map<std::uint8_t, DetourCode> detours;
    for (const OwnFunction& own : own_) {
      if (std::optional<DetourCode> code = detour_of(own)) {
        detours.emplace(own.index, std::move(*code));
      } else {
        obstacles.try_emplace(own.index, why_no_detour(own));
      }
    }
    for (const auto& [index, obstacle] : obstacles) {
      if (!kFunctions[index].is_operator())
        fail("the allocator is part of the executable, and its calls cannot be counted: {}", obstacle);
      if (result_.plan.skips_operators == 0) skip_operators(obstacle);
    }
    for (const OwnFunction& own : own_) {
      if (!own.row().is_operator() || result_.plan.skips_operators == 0)
        add_detour(own, detours.at(own.index));
    }
    return std::move(result_);
  }

 private:
  // A version script makes a whole allocator local. Without that, a local function only happens to have the
  // name.
  void find_own_functions() {
    const std::size_t word_size = gelf_getclass(file_.handle()) == ELFCLASS64 ? 8 : 4;
    const bool has_allocator = by_name_.contains("malloc") && by_name_.contains("free");
    for (std::size_t index = 0; index < format::heap::kFunctionCount; ++index) {
      const auto found = by_name_.find(format::heap::SymbolName(kFunctions[index], word_size).text);
      if (found == by_name_.end()) continue;
      const auto& [entry, symbol] = *found->second;
      if (symbol.is_local && !has_allocator && !kFunctions[index].is_operator()) continue;
      if (entries_.insert(entry).second) own_.push_back({static_cast<std::uint8_t>(index), entry, symbol});
    }
  }

  /// An allocator's other functions may hold copies of these, and so may a part that was split off one.
  bool is_part_of_allocator(std::uint64_t address, std::string_view name) const {
    const auto whole = by_name_.find(name.substr(0, std::min(name.find(".part"), name.find(".cold"))));
    return entries_.contains(address) ||
           (whole != by_name_.end() && entries_.contains(whole->second->first)) ||
           starts_with_any(name, {"mi_", "_mi_", "je_", "__libc_"}) ||
           std::ranges::count(kOldAliases, name) > 0;
  }

  /// Those whose code also lies elsewhere, inlined or cloned, so that not every call passes their entry.
  std::map<std::uint8_t, std::string> inlined_functions() const {
    std::map<std::uint8_t, std::string> obstacles;
    const std::unique_ptr<DebugInfo> info = own_.empty() ? nullptr : DebugInfo::open(file_);
    if (!info) return obstacles;
    std::map<const void*, const OwnFunction*> with_copies;  // by the entry that all the copies refer to
    for (const OwnFunction& own : own_) {
      const InlineTree* tree = info->function_at(own.entry);
      if (tree != nullptr && tree->nodes()[0].die.has(DW_AT_abstract_origin))
        with_copies.emplace(tree->nodes()[0].die.declaration().position(), &own);
    }
    if (with_copies.empty()) return obstacles;
    for (const auto& [address, host] : functions_) {
      const InlineTree* tree =
          is_part_of_allocator(address, host.name) ? nullptr : info->function_at(address);
      if (tree == nullptr) continue;
      for (const InlineTree::Node& node : tree->nodes()) {
        const auto found = with_copies.find(node.die.declaration().position());
        if (found == with_copies.end()) continue;
        obstacles.try_emplace(found->second->index,
                              fmt::format("the compiler copied {} into {}. Give it a source file of its own, "
                                          "and build that without LTO.",
                                          found->second->symbol.readable_name(), host.readable_name()));
      }
    }
    return obstacles;
  }

  std::optional<DetourCode> detour_of(const OwnFunction& own) const {
    const auto room = by_name_.find(CPPBENCH_HEAP_ROOM);
    const auto thunk = by_name_.find(CPPBENCH_HEAP_THUNK);
    if (room == by_name_.end() || thunk == by_name_.end()) return std::nullopt;
    const auto next = functions_.upper_bound(own.entry);
    return assemble_detour(file_.architecture(),
                           {.function = own.index,
                            .entry = own.entry,
                            .code = file_.code_at(own.entry).substr(0, own.symbol.size),
                            .limit = next != functions_.end() ? next->first : own.entry + own.symbol.size,
                            .room = room->second->first + own.index * format::heap::kRoomSize,
                            .thunk = thunk->second->first});
  }

  std::string why_no_detour(const OwnFunction& own) const {
    if (!by_name_.contains(CPPBENCH_HEAP_THUNK))
      return "on a 32-bit machine only an allocator in a shared library can be watched.";
    return fmt::format("the first instructions of {} leave no room for a jump.", own.symbol.readable_name());
  }

  // A block that one operator counted and another released unseen would look leaked, so none is watched.
  void skip_operators(const std::string& obstacle) {
    result_.plan.skips_operators = 1;
    const auto is_plain_new = [](const OwnFunction& own) {
      return own.row().is_operator() && own.row().symbol[5] == '\0' && own.row().action == Action::allocate;
    };
    const auto own_new = std::find_if(own_.begin(), own_.end(), is_plain_new);
    if (own_new == own_.end()) return;
    result_.plan.inlined_new = own_new->entry;
    result_.unwatched_new = obstacle;
  }

  void add_detour(const OwnFunction& own, const DetourCode& code) {
    format::heap::Detour& detour = result_.plan.detours[result_.plan.detour_count++];
    detour.entry = own.entry;
    detour.function = own.index;
    detour.jump_size = code.jump.size();
    std::copy(code.jump.begin(), code.jump.end(), detour.jump);
    std::copy(code.room.begin(), code.room.end(), detour.room);
  }

  const ElfFile& file_;
  DefinedFunctions functions_;
  std::map<std::string_view, DefinedFunctions::const_iterator> by_name_;
  std::vector<OwnFunction> own_;
  std::set<std::uint64_t> entries_;
  Interception result_;
};

}  // namespace

std::string Interception::probe_setting() const {
  const std::size_t size =
      offsetof(format::heap::Plan, detours) + plan.detour_count * sizeof(format::heap::Detour);
  return fmt::format("{}={}", format::heap::kPlanSetting,
                     to_hex({reinterpret_cast<const char*>(&plan), size}));
}

Interception plan_interception(const fs::path& executable) {
  const std::unique_ptr<ElfFile> file = ElfFile::open(executable);
  if (!file) fail("cannot read {}", executable.string());
  return InterceptionPlanner(*file).plan();
}

bool is_allocator_function(std::string_view name) {
  name = name.substr(0, name.find('('));
  return name == "operator new" || name == "operator new[]" || name == "operator new []" ||
         std::any_of(std::begin(kFunctions), std::end(kFunctions),
                     [&](auto& row) { return name == row.symbol; });
}

}  // namespace cppbench::symbols
