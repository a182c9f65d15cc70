#include "symbols/stack_resolver.h"

#include <array>
#include <unordered_map>

#include "recording/platform.h"
#include "symbols/unwind/tail_calls.h"
#include "symbols/unwind/unwinder.h"

namespace cppbench::symbols {
namespace {

/// The kernel's default for perf_event_max_stack.
constexpr std::size_t kLongestRecordedChain = 127;

}  // namespace

struct StackResolver::State {
  Catalog& catalog;
  const Abi* abi = &Abi::of(recording::Architecture::unknown);
  AddressSpace kernel;
  std::unordered_map<std::int32_t, AddressSpace> processes;
  TailCalls tail_calls;
  std::vector<Frame> frames;
  std::vector<LocationId> locations;

  AddressSpace& space_of(std::int32_t pid) { return pid == recording::kKernelPid ? kernel : processes[pid]; }

  /// Returns false if the chain is known to be cut short.
  bool add_recorded_chain(const ProcessView& view, const recording::Stack& stack) {
    bool was_in_kernel = stack.in_kernel;
    for (std::uint64_t address : stack.addresses) {
      const bool in_kernel = stack.registers || address >> 56 == 0xff || kernel.mappings.find(address) ||
                             (frames.empty() && stack.in_kernel);
      const bool is_call = !frames.empty() && in_kernel == was_in_kernel;
      std::optional<LocationId> location =
          is_call ? locate_return(view, *abi, address) : view.locate(address);
      // Past code without frame pointers a chain holds whatever lay on the stack.
      if (!location && is_call && !in_kernel) return false;
      frames.push_back({location ? *location : view.unnamed(in_kernel ? "[kernel]" : "[unknown]"), is_call});
      was_in_kernel = in_kernel;
    }
    return stack.addresses.size() < kLongestRecordedChain;
  }

  /// A 64-bit kernel also runs 32-bit programs.
  const Abi& abi_at(const ProcessView& view, std::uint64_t pc) const {
    const MappedCode* mapping = view.process.mappings.find(pc);
    const ElfFile* file = mapping && mapping->module ? mapping->module->file() : nullptr;
    return file ? Abi::of(file->architecture()) : *abi;
  }

  void restore_tail_calls(const ProcessView& view) {
    for (const Frame& frame : frames) {
      if (frame.is_call) {
        const std::span<const LocationId> missing =
            tail_calls.between(view, frame.location, locations.back());
        locations.insert(locations.end(), missing.rbegin(), missing.rend());
      }
      locations.push_back(frame.location);
    }
  }
};

StackResolver::StackResolver(Symbolizer& symbolizer) : state_(new State{symbolizer.catalog()}) {}
StackResolver::~StackResolver() = default;

void StackResolver::facts(const recording::RecordingFacts& facts) {
  state_->abi = &Abi::of(facts.architecture);
  state_->catalog.sources().architecture = facts.architecture;
}

void StackResolver::symbols(const recording::EmbeddedSymbols& symbols) {
  // The first stays, since a module may already be using it.
  state_->catalog.sources().embedded.try_emplace(symbols.path, symbols);
}

void StackResolver::image(std::string_view path, std::string_view bytes) {
  state_->catalog.sources().images.try_emplace(std::string(path), bytes);
}

void StackResolver::run_started() { state_->processes.clear(); }

void StackResolver::forked(const recording::Moment& child, std::int32_t parent_pid,
                           std::int32_t /*parent_tid*/) {
  if (child.pid != parent_pid) state_->processes[child.pid] = state_->processes[parent_pid];
}

void StackResolver::executed(const recording::Moment& at) { state_->processes.erase(at.pid); }

void StackResolver::mapped(const recording::Moment& at, const recording::Mapping& mapping) {
  Module* module = recording::is_anonymous_memory(mapping.path)
                       ? nullptr
                       : &state_->catalog.module(mapping.path, mapping.build_id);
  state_->space_of(at.pid).mappings.assign({mapping.start, mapping.end},
                                           {module, mapping.start, mapping.file_offset});
}

void StackResolver::code_loaded(const recording::Moment& at, const recording::GeneratedCode& code) {
  state_->processes[at.pid].generated.assign({code.start, code.start + code.size},
                                             std::make_shared<CodeBlock>(CodeBlock{code}));
}

void StackResolver::code_unloaded(const recording::Moment& at, std::uint64_t start, std::uint64_t size) {
  state_->processes[at.pid].generated.erase({start, start + std::min(size, ~start)});
}

ResolvedStack StackResolver::resolve(const recording::Moment& at, const recording::Stack& stack) {
  State& state = *state_;
  Catalog& catalog = state.catalog;
  const ProcessView view{catalog, state.space_of(at.pid), state.kernel};
  state.frames.clear();
  state.locations.clear();

  for (const recording::NamedFrame& frame : stack.named) {
    state.frames.push_back({catalog.location_named(catalog.namer().of_named_frame(frame))});
  }
  bool is_whole = state.add_recorded_chain(view, stack);
  if (stack.in_kernel && state.frames.empty()) state.frames.push_back({view.unnamed("[kernel]")});
  if (stack.registers) {
    is_whole =
        unwind(view, state.abi_at(view, stack.registers->pc), *stack.registers, stack.memory, state.frames);
  }
  if (state.frames.empty()) {
    state.frames.push_back({view.unnamed("[unknown]")});
    is_whole = false;
  }
  state.restore_tail_calls(view);
  const auto starts_thread = [&](LocationId location) { return catalog[location].starts_thread; };
  return {state.locations,
          !is_whole && std::none_of(state.locations.rbegin(), state.locations.rend(), starts_thread)};
}

}  // namespace cppbench::symbols
