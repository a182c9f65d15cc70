#include "agent/procfs.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace cppbench::agent {
namespace {

std::vector<pid_t> numbered_entries(const std::string& folder) {
  std::vector<pid_t> ids;
  for (const std::string& name : list_folder(folder)) {
    if (const auto id = static_cast<pid_t>(leading_number(name))) ids.push_back(id);
  }
  return ids;
}

std::optional<TaskStat> parse_stat(const std::string& text) {
  const std::size_t name_start = text.find('(');
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string::npos || name_start > name_end) return std::nullopt;

  // Numbered as in proc(5).
  std::string_view fields[29];
  std::string_view rest = std::string_view(text).substr(name_end + 1);
  std::generate(std::begin(fields) + 3, std::end(fields), [&] { return take_word(rest); });
  if (fields[3].empty()) return std::nullopt;
  const auto number = [&](int field) { return static_cast<std::int64_t>(leading_number(fields[field])); };
  constexpr Nanoseconds kTick = 10 * kMillisecond;
  return TaskStat{text.substr(name_start + 1, name_end - name_start - 1),
                  fields[3].front(),
                  static_cast<pid_t>(number(4)),
                  {number(14) * kTick, number(15) * kTick, number(10), number(12)},
                  {number(16) * kTick, number(17) * kTick, number(11), number(13)},
                  leading_number(fields[28])};
}

}  // namespace

std::string process_file(pid_t pid, std::string_view name) {
  return "/proc/" + std::to_string(pid).append("/").append(name);
}

std::string task_file(TaskId task, std::string_view name) {
  return process_file(task.pid, "task/" + std::to_string(task.tid).append("/").append(name));
}

std::vector<pid_t> all_processes() { return numbered_entries("/proc"); }

std::vector<pid_t> threads_of(pid_t pid) { return numbered_entries(process_file(pid, "task")); }

std::vector<pid_t> children_of(pid_t pid) {
  static const bool kernel_lists_them =
      access(task_file({getpid(), getpid()}, "children").c_str(), R_OK) == 0;
  std::vector<pid_t> children;
  if (!kernel_lists_them) {
    for (const pid_t other : all_processes()) {
      const std::optional<TaskStat> stat = read_task_stat({other, other});
      if (stat && stat->parent == pid) children.push_back(other);
    }
    return children;
  }
  for (const pid_t tid : threads_of(pid)) {
    const std::string text = read_text(task_file({pid, tid}, "children"));
    std::string_view rest = text;
    while (const auto child = static_cast<pid_t>(leading_number(take_word(rest)))) children.push_back(child);
  }
  return children;
}

std::optional<TaskStat> read_task_stat(TaskId task) { return parse_stat(read_text(task_file(task, "stat"))); }

std::optional<TaskStat> read_process_stat(pid_t pid) {
  return parse_stat(read_text(process_file(pid, "stat")));
}

std::uint64_t read_status_number(pid_t tid, std::string_view field, int base) {
  const std::string text = read_text(process_file(tid, "status"));
  const std::string label = std::string("\n").append(field).append(":");
  const std::size_t found = text.find(label);
  if (found == std::string::npos) return 0;
  std::string_view rest = std::string_view(text).substr(found + label.size());
  return leading_number(take_word(rest), base);
}

std::optional<SchedulerTimes> parse_schedstat(std::string_view text) {
  SchedulerTimes times;
  times.running = static_cast<Nanoseconds>(leading_number(take_word(text)));
  times.runnable = static_cast<Nanoseconds>(leading_number(take_word(text)));
  // A kernel that keeps no such accounts has no file, or zeros in it.
  if (times.running == 0) return std::nullopt;
  return times;
}

Nanoseconds time_namespace_offset() {
  const std::string offsets = read_text("/proc/self/timens_offsets");
  std::string_view rest = offsets;
  if (take_word(rest) != "monotonic") return 0;
  const Nanoseconds seconds = std::strtoll(std::string(take_word(rest)).c_str(), nullptr, 10);
  return seconds * kSecond + static_cast<Nanoseconds>(leading_number(take_word(rest)));
}

}  // namespace cppbench::agent
