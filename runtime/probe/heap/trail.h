#pragma once

#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// The words that decided one walk of a stack. A walk from the same start takes the same way if they are
/// unchanged, and comparing them is several times quicker than walking. Zeroed memory is an empty trail.
class Trail {
 public:
  void clear() { length_ = 0; }

  uintptr_t read(const uintptr_t* place) {
    if (length_ < kLongest) steps_[length_] = {place, *place};
    ++length_;
    return *place;
  }

  /// Each place was found through the words before it, so none is read that may have ceased to be stack.
  bool still_holds() const {
    if (length_ > kLongest) return false;
    for (unsigned index = 0; index < length_; ++index) {
      if (*steps_[index].place != steps_[index].word) return false;
    }
    return true;
  }

 private:
  static constexpr unsigned kLongest = 60;

  struct Step {
    const uintptr_t* place;
    uintptr_t word;
  };

  unsigned length_;
  Step steps_[kLongest];
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
