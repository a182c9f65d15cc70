#include "agent/trace/system_call_names.h"

#include <sys/syscall.h>

#include <map>

namespace cppbench::agent {
namespace {

struct NamedSystemCall {
  std::int64_t number;
  const char* name;
};

constexpr NamedSystemCall kSystemCalls[] = {
#include "system_call_names.inc"
};

std::string find_system_call_name(std::int64_t number, bool native) {
  for (const NamedSystemCall& call : kSystemCalls) {
    if (native && call.number == number) return call.name;
  }
  return "syscall_" + std::to_string(number);
}

}  // namespace

const std::string& system_call_name(std::int64_t number, bool native) {
  static std::map<std::pair<std::int64_t, bool>, std::string> seen;
  std::string& name = seen[{number, native}];
  if (name.empty()) name = find_system_call_name(number, native);
  return name;
}

}  // namespace cppbench::agent
