#include "symbols/unwind/tail_calls.h"

#include "symbols/code/disassembler.h"
#include "symbols/names/origin.h"
#include "symbols/unwind/call_sites.h"

namespace cppbench::symbols {
namespace {

constexpr int kLongestJumpChain = 4;

bool is_plt_stub(const Symbol* symbol) { return symbol && symbol->binding == Symbol::Binding::stub; }

bool stub_leads_to(const Symbol& stub, const Location& callee) {
  if (!callee.symbol) return false;
  const std::span<const Symbol> aliases = callee.module->symbols().aliases(*callee.symbol);
  return std::any_of(aliases.begin(), aliases.end(),
                     [&](const Symbol& alias) { return alias.name == stub.name; });
}

}  // namespace

std::span<const LocationId> TailCalls::between(const ProcessView& view, LocationId call, LocationId callee) {
  Location& caller = view.catalog[call];
  const Symbol* called = direct_callee(caller);
  if (!called || called == view.catalog[callee].symbol) return {};
  const auto [entry, is_new] = frames_.try_emplace(std::uint64_t{call} << 32 | callee);
  // The loader, while it binds a stub, is not yet inside the function.
  const Module* callee_module = view.catalog[callee].module;
  if (is_new && !(callee_module && callee_module->name().starts_with("ld-"))) {
    entry->second = find_frames(view, {caller.module, called}, callee);
  }
  return entry->second;
}

/// The platform's libraries are left alone: their stubs lead to ifuncs, whose names would only mislead.
TailCalls::Routine TailCalls::through_plt(const ProcessView& view, Routine routine) {
  if (!is_plt_stub(routine.symbol)) return routine;
  std::vector<Routine> definitions;
  view.process.mappings.for_each([&](const MappedCode& mapping) {
    if (!mapping.module || is_platform_module(mapping.module->path())) return;
    const Symbol* symbol = mapping.module->symbols().exported(routine.symbol->name);
    if (symbol && !symbol->is_ifunc && (definitions.empty() || definitions.back().symbol != symbol)) {
      definitions.push_back({mapping.module, symbol});
    }
  });
  return definitions.size() == 1 ? definitions[0] : routine;
}

const std::vector<TailCalls::Exit>& TailCalls::exits_of(const ProcessView& view, Routine routine) {
  const auto [entry, is_new] = exits_.try_emplace(routine.symbol);
  std::vector<Exit>& exits = entry->second;
  const ElfFile* file = routine.module->file();
  if (!is_new || !file || !can_disassemble(file->architecture())) return exits;

  const AddressRange range = routine.symbol->range;
  const std::string_view code = file->code_at(range.begin).substr(0, range.end - range.begin);
  for (const Instruction& instruction : disassemble(file->architecture(), code, range.begin)) {
    if (instruction.flow != Flow::jump && instruction.flow != Flow::branch) continue;
    const Symbol* target = instruction.target ? routine.module->symbols().find(*instruction.target) : nullptr;
    if (target && (target == routine.symbol || target->name.find(".cold") != std::string_view::npos))
      continue;
    exits.push_back({instruction.address + instruction.size - 1, {routine.module, target}});
  }
  for (Exit& exit : exits) exit.target = through_plt(view, exit.target);
  return exits;
}

bool TailCalls::leads_to(const ProcessView& view, Routine routine, const Location& callee, int jumps_left) {
  if (!routine.symbol) return false;
  if (routine.symbol == callee.symbol) return true;
  if (is_plt_stub(routine.symbol)) return stub_leads_to(*routine.symbol, callee);
  if (is_plt_stub(callee.symbol) && callee.symbol->name == routine.symbol->name) return true;
  if (jumps_left == 0) return false;
  const std::vector<Exit>& exits = exits_of(view, routine);
  return std::any_of(exits.begin(), exits.end(),
                     [&](const Exit& exit) { return leads_to(view, exit.target, callee, jumps_left - 1); });
}

std::vector<LocationId> TailCalls::find_frames(const ProcessView& view, Routine routine, LocationId callee) {
  Catalog& catalog = view.catalog;
  const Location& below = catalog[callee];
  std::vector<LocationId> frames;
  routine = through_plt(view, routine);
  for (int jumps_left = kLongestJumpChain; jumps_left > 0; --jumps_left) {
    if (!routine.symbol || is_plt_stub(routine.symbol) || leads_to(view, routine, below, 0)) break;
    // A function that went on into its own cold part or clone is not missing.
    const FunctionId function = catalog.namer().at(*routine.module, routine.symbol->range.begin);
    if (function == catalog.functions_at(callee)[0]) break;

    const std::vector<Exit>& exits = exits_of(view, routine);
    std::vector<Exit> ways;
    std::copy_if(exits.begin(), exits.end(), std::back_inserter(ways),
                 [&](const Exit& exit) { return leads_to(view, exit.target, below, jumps_left - 1); });
    // A lone jump that we cannot follow must be the one.
    if (exits.size() == 1 && (!exits[0].target.symbol || is_plt_stub(exits[0].target.symbol))) ways = exits;
    if (ways.size() != 1) {
      frames.push_back(catalog.location_named(function));
      break;
    }
    frames.push_back(catalog.location_in(*routine.module, ways[0].address));
    routine = ways[0].target;
  }
  return frames;
}

}  // namespace cppbench::symbols
