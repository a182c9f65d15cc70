#include "symbols/names/function_table.h"

namespace cppbench::symbols {

FunctionId FunctionTable::intern(FunctionKey key, const std::function<Function()>& describe) {
  std::vector<Namesake>& namesakes = by_name_[std::move(key.name)];
  for (Namesake& namesake : namesakes) {
    if (key.place.empty() || namesake.place == key.place) return namesake.id;
    if (namesake.place.empty()) {
      namesake.place = std::move(key.place);
      functions_[namesake.id] = describe();
      return namesake.id;
    }
  }
  functions_.push_back(describe());
  return namesakes
      .emplace_back(Namesake{std::move(key.place), static_cast<FunctionId>(functions_.size() - 1)})
      .id;
}

}  // namespace cppbench::symbols
