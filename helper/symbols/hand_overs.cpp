#include "symbols/hand_overs.h"

#include <algorithm>
#include <unordered_map>

#include "symbols/catalog.h"

namespace cppbench::symbols {
namespace {

enum class HookedPart : std::uint8_t { whole, deleting_destructor, of_coroutine };

HookedPart hooked_part(const recording::HookedFunction& function, Symbolizer& symbolizer) {
  Module& module = symbolizer.catalog().module(function.module_path, function.build_id);
  const Symbol* symbol = module.symbols().find(function.address);
  if (!symbol) return HookedPart::whole;
  if (symbol->name.ends_with(".actor") || symbol->name.ends_with(".destroy")) return HookedPart::of_coroutine;
  const bool is_destructor =
      symbolizer.function(symbolizer.hooked_function(function)).full_name.find("::~") != std::string::npos;
  return is_destructor && symbol->name.ends_with("D0Ev") ? HookedPart::deleting_destructor
                                                         : HookedPart::whole;
}

}  // namespace

void discount_hand_overs(recording::Counts& counts, Symbolizer& symbolizer) {
  std::vector<HookedPart> parts;
  std::vector<FunctionId> ids;
  for (const recording::HookedFunction& function : counts.functions) {
    parts.push_back(hooked_part(function, symbolizer));
    ids.push_back(symbolizer.hooked_function(function));
  }

  // The call of the deleting destructor is the one that stays, because its caller is the right one.
  std::unordered_map<FunctionId, std::int64_t> counted_twice;
  for (recording::CountedContext& context : counts.contexts) {
    const FunctionId id = ids[context.function];
    if (parts[context.function] == HookedPart::of_coroutine) {
      context.calls = 0;
    } else if (parts[context.function] == HookedPart::deleting_destructor) {
      counted_twice[id] += context.calls;
    } else if (context.parent != context.kNone) {
      const std::uint32_t caller = counts.contexts[context.parent].function;
      if (parts[caller] == HookedPart::deleting_destructor && ids[caller] == id)
        counted_twice[id] -= std::exchange(context.calls, 0);
    }
  }

  // What remains was counted past the limit of contexts.
  for (recording::CountedContext& context : counts.contexts) {
    if (!context.context_unknown || parts[context.function] != HookedPart::whole) continue;
    std::int64_t& remaining = counted_twice[ids[context.function]];
    const auto taken = std::min<std::uint64_t>(std::max<std::int64_t>(remaining, 0), context.calls);
    context.calls -= taken;
    remaining -= taken;
  }
}

}  // namespace cppbench::symbols
