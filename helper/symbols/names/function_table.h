#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/function.h"

namespace cppbench::symbols {

/// What makes two pieces of code one source function.
struct FunctionKey {
  std::string name;
  /// Where it is defined. Empty for a global symbol without debug information, which is the same function as
  /// any other of its name.
  std::string place;
};

class FunctionTable {
 public:
  /// Calls `describe` if the function is new, or if its place was not known until now.
  FunctionId intern(FunctionKey key, const std::function<Function()>& describe);

  const Function& operator[](FunctionId id) const { return functions_.at(id); }
  std::size_t size() const { return functions_.size(); }

 private:
  struct Namesake {
    std::string place;
    FunctionId id;
  };

  std::deque<Function> functions_;
  std::unordered_map<std::string, std::vector<Namesake>> by_name_;
};

}  // namespace cppbench::symbols
