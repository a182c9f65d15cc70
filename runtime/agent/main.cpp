// The agent starts, times, samples and traces programs for the helper. See format/message.h.
#include <sys/wait.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "agent/guard.h"
#include "agent/passes/passes.h"
#include "agent/ranks/rank.h"
#include "format/ranks.h"

namespace cppbench::agent {
namespace {

void reply_with_any_failure(Conversation& conversation, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& failure) {
    end_descendants();
    conversation.reply(format::Message("error").add("text", failure.what()));
  }
}

/// A process of its own takes a recording's memory, perf events and traced threads with it when it ends.
void record_in_child(const Job& job) {
  const bool has_program = job.request.has("program");
  if (has_program) job.program().case_orders = job.request.text("orders");
  const auto record = has_program && job.program().is_launcher() ? record_ranks : handler_of(job.request);
  const int status = run_guarded([&] {
    reply_with_any_failure(job.conversation, [&] { record(job); });
    job.conversation.flush();
    return 0;
  });
  if (WIFSIGNALED(status))
    throw Failure("the agent was killed by signal " + std::to_string(WTERMSIG(status)) +
                  " while it recorded");
}

[[noreturn]] void serve() {
  Conversation conversation;
  conversation.reply(format::Message("hello").add("version", format::kConversationVersion));
  conversation.flush();
  std::vector<Program> programs;
  while (true) {
    const format::Message request = conversation.next_request();
    if (request.verb() == "define") {
      programs.emplace_back(request);
    } else if (request.verb() != "stop") {
      const Job job{conversation, request, programs};
      reply_with_any_failure(conversation,
                             [&] { request.verb() == "time" ? time_programs(job) : record_in_child(job); });
      conversation.reply(format::Message("end"));
      conversation.flush();
    }
  }
}

}  // namespace
}  // namespace cppbench::agent

int main(int argc, char** argv) {
  try {
    cppbench::agent::prepare_guard();
    if (argc == 3 && std::string_view(argv[1]) == cppbench::format::ranks::kOption)
      return cppbench::agent::serve_rank(argv[2]) ? 0 : 1;
    const int status = cppbench::agent::run_guarded([]() -> int { cppbench::agent::serve(); });
    return status == 0 ? 0 : 2;
  } catch (const cppbench::agent::Hangup&) {
    return 130;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "cppbench-agent: %s\n", failure.what());
    return 2;
  }
}
