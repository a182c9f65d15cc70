#include "report/outcome.h"

#include "support/timestamps.h"
#include "support/warnings/results.h"

namespace cppbench::report {

std::vector<const analysis::BenchResult*> Outcome::results() const {
  if (whole) return {&*whole};
  std::vector<const analysis::BenchResult*> found;
  if (!suite) return found;
  for (const analysis::CaseResult& one : suite->cases)
    if (one.result) found.push_back(&*one.result);
  return found;
}

std::string dated(const std::string& time) { return time.empty() ? "" : " of " + readable_timestamp(time); }

Warnings notices_about(const Validity& validity, const std::string& what, const std::string& time) {
  Warnings notices;
  if (const auto& failure = validity.failure)
    notices.push_back(warnings::kLastRunFailed(
        what, failure->time.empty() ? "" : ", at " + readable_timestamp(failure->time) + ',',
        failure->message));
  if (validity.outdated) notices.push_back(warnings::kOutOfDate(what, dated(time), validity.outdated->text));
  return notices;
}

}  // namespace cppbench::report
