#include "report/exports/callgrind.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <unordered_map>

#include "report/exports/profile_stacks.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

struct CallgrindCost {
  std::uint64_t weight = 0;
  std::uint64_t wait_ns = 0;

  CallgrindCost& operator+=(const CallgrindCost& other) {
    weight += other.weight;
    wait_ns += other.wait_ns;
    return *this;
  }
};

struct CallgrindCall {
  std::uint64_t count = 0;
  CallgrindCost inclusive;
};

struct CallgrindFunction {
  CallgrindCost self;
  std::map<std::uint32_t, CallgrindCall> callees;
};

/// Readers add up the calls into a function to get its total. So costs come from the tree, whose roots are
/// called by one more function at the end; and a call into a function that is already on the stack carries
/// no cost, so that recursion counts once.
std::vector<CallgrindFunction> callgrind_graph(const analysis::Profile& profile) {
  const auto weights = whole_node_weights(profile, &analysis::Cost::weight);
  const auto waits = whole_node_weights(profile, &analysis::Cost::wait_ns);
  std::vector<CallgrindFunction> graph(profile.functions.size() + 1);
  std::vector<CallgrindCost> inclusive(profile.tree.size());
  for (std::size_t index = profile.tree.size(); index-- > 0;) {
    const analysis::TreeNode& node = profile.tree[index];
    const CallgrindCost self{weights[index], waits[index]};
    graph[node.function].self += self;
    inclusive[index] += self;
    const auto callers = stack_of_node(profile, node.parent);
    if (!callers.empty()) inclusive[node.parent] += inclusive[index];
    CallgrindCall& call = (callers.empty() ? graph.back() : graph[callers.front()]).callees[node.function];
    if (callers.empty()) call.count = std::llround(node.figures.calls.value_or(0));
    if (std::find(callers.begin(), callers.end(), node.function) == callers.end())
      call.inclusive += inclusive[index];
  }
  for (const analysis::CallEdge& edge : profile.edges)
    graph[edge.caller].callees[edge.callee].count = std::llround(edge.calls.value_or(0));
  return graph;
}

/// The format's name compression: "(1) name" at the first use, "(1)" from then on.
class CallgrindNames {
 public:
  std::string operator()(const std::string& name) {
    const auto [entry, is_new] = ids_.try_emplace(name, ids_.size() + 1);
    if (!is_new) return fmt::format("({})", entry->second);
    return fmt::format("({}) {}", entry->second, name.empty() ? "???" : printable(name));
  }

 private:
  std::unordered_map<std::string, std::size_t> ids_;
};

std::string callgrind_header(const analysis::Profile& profile) {
  std::string event = profile.event_is_time ? "CPU_ns" : profile.event;
  std::replace_if(
      event.begin(), event.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format(
      "# callgrind format\nversion: 1\ncreator: cppbench {}\ncmd: {}\npositions: line\nevents: {}{}\n",
      CPPBENCH_VERSION, printable(profile.name), event, profile.has_waits ? " Wait_ns" : "");
}

}  // namespace

std::string to_callgrind(const analysis::Profile& profile) {
  require_samples_for_export(profile);
  std::vector<std::string> names = distinct_function_names(profile);
  names.emplace_back("[all threads]");
  const symbols::Function nowhere;
  const auto costs = [&](const CallgrindCost& cost) {
    return profile.has_waits ? fmt::format("{} {}", cost.weight, cost.wait_ns) : std::to_string(cost.weight);
  };
  CallgrindNames object_name, file_name, function_name;
  CallgrindCost total;
  std::string body;
  const std::vector<CallgrindFunction> graph = callgrind_graph(profile);
  for (std::size_t index = 0; index < graph.size(); ++index) {
    const symbols::Function& caller =
        index < profile.functions.size() ? profile.functions[index].function : nowhere;
    total += graph[index].self;
    body += fmt::format("\nob={}\nfl={}\nfn={}\n{} {}\n", object_name(caller.module), file_name(caller.file),
                        function_name(names[index]), caller.line, costs(graph[index].self));
    for (const auto& [callee_index, call] : graph[index].callees) {
      const symbols::Function& callee = profile.functions[callee_index].function;
      // The format cannot say "not counted", and with calls=0 readers charge the callee's cost to the caller.
      body += fmt::format("cob={}\ncfi={}\ncfn={}\ncalls={} {}\n{} {}\n", object_name(callee.module),
                          file_name(callee.file), function_name(names[callee_index]),
                          std::max<std::uint64_t>(call.count, 1), callee.line, caller.line,
                          costs(call.inclusive));
    }
  }
  return fmt::format("{}summary: {}\n{}", callgrind_header(profile), costs(total), body);
}

}  // namespace cppbench::report
