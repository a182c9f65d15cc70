#include "analysis/heap/heap_cost.h"

#include "support/text.h"

namespace cppbench::analysis {

HeapCost& HeapCost::operator+=(const HeapCost& more) {
  for (const HeapFigure& figure : kHeapFigures) this->*figure.member += more.*figure.member;
  return *this;
}

std::string HeapFigure::text(double amount) const {
  return is_bytes ? format_bytes(amount) : format_quantity(amount);
}

}  // namespace cppbench::analysis
