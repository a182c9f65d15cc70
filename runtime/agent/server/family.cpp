#include "agent/server/family.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "agent/procfs.h"

namespace cppbench::agent {
namespace {

timeval to_timeval(Nanoseconds time) {
  return {static_cast<time_t>(time / kSecond), static_cast<suseconds_t>(time % kSecond / kMicrosecond)};
}

}  // namespace

Family family_without(const std::vector<pid_t>& strangers) {
  Family family = children_of(getpid());
  const auto is_stranger = [&](pid_t child) {
    return std::any_of(strangers.begin(), strangers.end(),
                       [&](pid_t stranger) { return child == stranger || getpgid(child) == stranger; });
  };
  family.erase(std::remove_if(family.begin(), family.end(), is_stranger), family.end());
  for (std::size_t parent = 0; parent < family.size(); ++parent) {
    for (const pid_t child : children_of(family[parent])) family.push_back(child);
  }
  return family;
}

bool is_idle(const Family& family) {
  for (const pid_t pid : family) {
    for (const pid_t tid : threads_of(pid)) {
      const std::optional<TaskStat> stat = read_task_stat({pid, tid});
      if (stat && stat->state != 'S' && !stat->ended()) return false;
    }
  }
  return true;
}

FamilyUsage FamilyUsage::of(const Family& family) {
  FamilyUsage sum;
  for (const pid_t pid : family) {
    const std::optional<TaskStat> stat = read_process_stat(pid);
    clockid_t clock{};
    if (!stat || clock_getcpuclockid(pid, &clock) != 0) continue;
    const TaskUsage& own = stat->own;
    const TaskUsage& reaped = stat->reaped;
    sum.cpu += now_ns(clock) + reaped.user + reaped.system;
    sum.rough_user += own.user + reaped.user;
    sum.rough_system += own.system + reaped.system;
    sum.minor_faults += own.minor_faults + reaped.minor_faults;
    sum.major_faults += own.major_faults + reaped.major_faults;
    sum.faults_of_reaped += reaped.minor_faults;
    sum.peak_kib = std::max(sum.peak_kib, static_cast<std::int64_t>(read_status_number(pid, "VmHWM")));
  }
  return sum;
}

FamilyUsage FamilyUsage::of(const rusage& ended) {
  const Nanoseconds user = to_nanoseconds(ended.ru_utime);
  const Nanoseconds system = to_nanoseconds(ended.ru_stime);
  return {user + system, user, system, ended.ru_minflt, ended.ru_majflt, 0, ended.ru_maxrss};
}

rusage FamilyUsage::since(const FamilyUsage& earlier) const {
  const auto growth = [&](std::int64_t FamilyUsage::*figure) {
    return std::max<std::int64_t>(this->*figure - earlier.*figure, 0);
  };
  const Nanoseconds total = growth(&FamilyUsage::cpu);
  const auto system = static_cast<double>(growth(&FamilyUsage::rough_system));
  const auto user = static_cast<double>(growth(&FamilyUsage::rough_user));
  const auto in_kernel =
      static_cast<Nanoseconds>(static_cast<double>(total) * system / std::max(user + system, 1.0));
  rusage usage{};
  usage.ru_utime = to_timeval(total - in_kernel);
  usage.ru_stime = to_timeval(in_kernel);
  usage.ru_minflt = static_cast<long>(growth(&FamilyUsage::minor_faults));
  usage.ru_majflt = static_cast<long>(growth(&FamilyUsage::major_faults));
  usage.ru_maxrss = static_cast<long>(peak_kib);
  return usage;
}

void forget_peaks(const Family& family) {
  for (const pid_t pid : family) {
    const Descriptor file(open(process_file(pid, "clear_refs").c_str(), O_WRONLY | O_CLOEXEC));
    if (file) write_all(file.get(), "5");
  }
}

}  // namespace cppbench::agent
