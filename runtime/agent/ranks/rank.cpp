#include "agent/ranks/rank.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <cerrno>
#include <cstdio>
#include <exception>
#include <optional>
#include <vector>

#include "agent/guard.h"
#include "agent/passes/passes.h"
#include "agent/ranks/clock.h"
#include "agent/ranks/identity.h"
#include "format/ranks.h"

namespace cppbench::agent {
namespace {

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

format::Message read_job(const std::string& launch_folder) {
  const std::string path = launch_folder + "/" + format::ranks::kJobFile;
  std::optional<format::Message> job = format::Message::parse(read_text(path));
  if (!job || job->verb() != "job")
    throw Failure(host_name() + " cannot read " + path +
                  ". All hosts must share the build tree, at one path.");
  return std::move(*job);
}

format::Message run_rank(const format::Message& job, RankIdentity identity, const std::string& folder) {
  std::vector<Program> programs{Program(job.nested("definition"))};
  if (programs.front().is_server() && identity.count != 1)
    throw Failure("with LOAD, the launcher must start one process, since each rank would start the client");
  // Launchers, too, give their standard input to the first rank alone.
  if (identity.rank != 0) programs.front().input_file.clear();
  format::Message request = job.nested("request");
  request.set("folder", folder)
      .set("program", 0)
      .add("rank", identity.rank)
      .add("ranks_on_host", identity.count_on_host);
  if (identity.count != 1) request.add("setting", format::ranks::kInStepSetting + std::string("=1"));
  programs.front().case_orders = request.text("orders");

  const format::Message server = job.nested("clock");
  const bool has_other_clock = job.has("clock") && server.text("identity") != clock_identity();
  std::vector<std::string> readings;
  if (has_other_clock) readings.push_back(read_servers_clock(server).line());

  Conversation conversation(Conversation::Partner::launcher);
  handler_of(request)({conversation, request, programs});
  format::Message reply = conversation.take_replies().at(0);
  if (conversation.stop_requested()) {
    if (reply.text("ending") == "timeout") reply.set("ending", "stopped");
  } else if (has_other_clock && !reply.has("ending")) {
    readings.push_back(read_servers_clock(server).line());  // the two show how the clocks drift
  }
  if (has_other_clock) reply.add("clock", clock_identity()).add_each("reading", readings);
  return reply;
}

void leave_reply(const format::Message& reply, const std::string& path) {
  const std::string unfinished = path + ".new";
  if (!write_all(open_or_fail(unfinished, O_WRONLY | O_CREAT | O_EXCL).get(), reply.line()) ||
      rename(unfinished.c_str(), path.c_str()) != 0)
    fail_errno("cannot write " + path);
}

}  // namespace

bool serve_rank(const std::string& launch_folder) {
  const format::Message job = read_job(launch_folder);
  const RankIdentity identity = own_rank();
  const std::string folder = launch_folder + "/" + std::to_string(identity.rank);
  if (mkdir(folder.c_str(), 0700) != 0) {
    if (errno != EEXIST) fail_errno("cannot create " + folder);
    throw Failure("the launcher started rank " + std::to_string(identity.rank) +
                  " twice. It must start one process, or give each its rank in PMI_RANK.");
  }

  // A launcher kills all ranks when one fails. The work then goes on without its guard, for as long as it
  // takes to end the program and to save what was recorded.
  const int status = run_guarded([&] {
    format::Message reply("error");
    try {
      reply = run_rank(job, identity, folder);
    } catch (const std::exception& failure) {
      reply.add("text", failure.what());
    }
    reply.add("host", host_name()).add("ranks", identity.count.value_or(0));
    leave_reply(reply, folder + format::ranks::kReplySuffix);
    return reply.verb() == "error" || reply.has("ending") ? 1 : 0;
  });
  return status == 0;
}

}  // namespace cppbench::agent
