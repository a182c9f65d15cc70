#include "agent/passes/passes.h"

#include <string>

namespace cppbench::agent {

Handler handler_of(const format::Message& request) {
  if (request.verb() == "time") return time_programs;
  if (request.verb() == "observe") return observe;
  const std::string pass = request.verb() == "record" ? request.text("pass") : "";
  if (pass == "samples") return record_samples;
  if (pass == "syscalls") return record_system_calls;
  if (pass == "timeline") return record_timeline;
  return record_by_probe;
}

}  // namespace cppbench::agent
