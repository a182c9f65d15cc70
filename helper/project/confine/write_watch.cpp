#include "project/confine/write_watch.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdio>

#include "project/paths.h"
#include "support/error.h"

namespace cppbench::project {
namespace {

enum class Effect : std::uint8_t {
  opens,     // for writing, if the flags that follow the path say so
  changes,   // the file that the path leads to
  creates,   // a name, and fails if it exists
  replaces,  // a name, whether it exists or not
  removes,   // a name, or changes the link itself
  shares,    // gives a file a second name, through which it could be written
};

/// One path that a system call changes: the numbers of the arguments that give it.
struct ChangedPath {
  int call;
  int folder;  // a descriptor
  int path;
  Effect effect;
};

constexpr int kNoArgument = -1;
constexpr int kFchmodat2 = 452;  // newer than the headers of some supported systems

constexpr ChangedPath kChangedPaths[] = {
    {SYS_openat, 0, 1, Effect::opens},
    {SYS_truncate, kNoArgument, 0, Effect::changes},
    {SYS_mkdirat, 0, 1, Effect::creates},
    {SYS_mknodat, 0, 1, Effect::creates},
    {SYS_symlinkat, 1, 2, Effect::creates},
    {SYS_linkat, 2, 3, Effect::creates},
    {SYS_linkat, 0, 1, Effect::shares},
    {SYS_unlinkat, 0, 1, Effect::removes},
    {SYS_renameat, 0, 1, Effect::removes},
    {SYS_renameat, 2, 3, Effect::replaces},
    {SYS_renameat2, 0, 1, Effect::removes},
    {SYS_renameat2, 2, 3, Effect::replaces},
    {SYS_utimensat, 0, 1, Effect::changes},
    {SYS_fchmodat, 0, 1, Effect::changes},
    {kFchmodat2, 0, 1, Effect::changes},
    {SYS_fchownat, 0, 1, Effect::changes},
    {SYS_fchmod, 0, kNoArgument, Effect::changes},
    {SYS_fchown, 0, kNoArgument, Effect::changes},
    {SYS_setxattr, kNoArgument, 0, Effect::changes},
    {SYS_removexattr, kNoArgument, 0, Effect::changes},
#ifdef __x86_64__
    {SYS_open, kNoArgument, 0, Effect::opens},
    {SYS_creat, kNoArgument, 0, Effect::changes},
    {SYS_mkdir, kNoArgument, 0, Effect::creates},
    {SYS_mknod, kNoArgument, 0, Effect::creates},
    {SYS_symlink, kNoArgument, 1, Effect::creates},
    {SYS_link, kNoArgument, 1, Effect::creates},
    {SYS_link, kNoArgument, 0, Effect::shares},
    {SYS_unlink, kNoArgument, 0, Effect::removes},
    {SYS_rmdir, kNoArgument, 0, Effect::removes},
    {SYS_rename, kNoArgument, 0, Effect::removes},
    {SYS_rename, kNoArgument, 1, Effect::replaces},
    {SYS_utime, kNoArgument, 0, Effect::changes},
    {SYS_utimes, kNoArgument, 0, Effect::changes},
    {SYS_futimesat, 0, 1, Effect::changes},
    {SYS_chmod, kNoArgument, 0, Effect::changes},
    {SYS_chown, kNoArgument, 0, Effect::changes},
    {SYS_lchown, kNoArgument, 0, Effect::removes},
#endif
};

#ifdef __x86_64__
constexpr std::uint32_t kOwnArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t kOwnArchitecture = AUDIT_ARCH_AARCH64;
#endif

/// Asks about each call of the table, and about connections. Opening a file to read it costs nothing.
std::vector<sock_filter> watch_program() {
  const auto load = [](std::size_t offset) -> sock_filter {
    return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset));
  };
  const auto skip_unless = [](std::uint16_t test, std::uint32_t value, std::uint8_t count) -> sock_filter {
    return BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, count);
  };
  const sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const sock_filter ask = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);

  std::vector<sock_filter> program{load(offsetof(seccomp_data, arch)),
                                   BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kOwnArchitecture, 1, 0),
                                   allow,
                                   load(offsetof(seccomp_data, nr)),
                                   skip_unless(BPF_JEQ, SYS_connect, 1),
                                   ask};
  for (const ChangedPath& row : kChangedPaths) {
    if (row.effect == Effect::opens) {
      const std::size_t flags = offsetof(seccomp_data, args) + sizeof(std::uint64_t) * (row.path + 1);
      program.insert(program.end(),
                     {skip_unless(BPF_JEQ, row.call, 4), load(flags),
                      skip_unless(BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 1), ask, allow});
    } else {
      program.insert(program.end(), {skip_unless(BPF_JEQ, row.call, 1), ask});
    }
  }
  program.push_back(allow);
  return program;
}

/// Before Linux 5.5 a listener can refuse a call, but not let it go on.
bool can_continue_calls() {
  utsname system{};
  int major = 0, minor = 0;
  return uname(&system) == 0 && std::sscanf(system.release, "%d.%d", &major, &minor) == 2 &&
         std::pair(major, minor) >= std::pair(5, 5);
}

/// As much of it as is mapped, up to the length of a path.
std::string memory_of(const seccomp_notif& call, int argument) {
  std::string bytes(PATH_MAX, '\0');
  const iovec ours{bytes.data(), bytes.size()};
  const iovec theirs{reinterpret_cast<void*>(call.data.args[argument]), bytes.size()};
  bytes.resize(std::max<ssize_t>(0, process_vm_readv(call.pid, &ours, 1, &theirs, 1, 0)));
  return bytes;
}

bool follows_last_link(const seccomp_notif& call, const ChangedPath& row) {
  const int flags = row.call == SYS_fchownat                              ? 4
                    : row.call == SYS_utimensat || row.call == kFchmodat2 ? 3
                                                                          : 0;
  if (flags != 0) return (call.data.args[flags] & AT_SYMLINK_NOFOLLOW) == 0;
  return row.effect == Effect::opens || row.effect == Effect::changes;
}

/// Where the change would land. Nothing for what is no file of the user's, such as a pipe or /dev/stderr.
std::optional<fs::path> changed_path(const seccomp_notif& call, const ChangedPath& row) {
  fs::path path = row.path == kNoArgument ? "" : memory_of(call, row.path).c_str();
  std::error_code gone;
  if (!path.is_absolute()) {
    const int folder = row.folder == kNoArgument ? AT_FDCWD : static_cast<int>(call.data.args[row.folder]);
    const fs::path start =
        fs::read_symlink(folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", call.pid)
                                            : fmt::format("/proc/{}/fd/{}", call.pid, folder),
                         gone);
    path = path.empty() ? start : start / path;
  }
  if (gone || !path.is_absolute() || is_inside(path, "/proc") ||
      (is_inside(path, "/dev") && !is_inside(path, "/dev/shm")))
    return std::nullopt;
  if (!follows_last_link(call, row)) return real_path(path.parent_path()) / path.filename();
  // A link to a file that does not exist yet is followed too.
  path = real_path(path);
  return fs::is_symlink(path, gone) ? real_path(path.parent_path() / fs::read_symlink(path, gone)) : path;
}

/// The session of the step after a link that the caller belongs to, or 0.
pid_t step_of(const seccomp_notif& call) try {
  const pid_t session = getsid(static_cast<pid_t>(call.pid));
  const std::string environment = '\0' + read_file(fmt::format("/proc/{}/environ", session));
  return environment.find('\0' + std::string(kStepVariable) + '=') == std::string::npos ? 0 : session;
} catch (const Error&) {
  return 0;
}

/// Python, git and Java write these in passing, and do without them.
bool is_cache_of_a_tool(const fs::path& path) {
  return path.filename() == "index.lock" || std::ranges::any_of(path, [](const fs::path& name) {
           return name == "__pycache__" || name.native().starts_with("hsperfdata_");
         });
}

bool connects_to_network(const seccomp_notif& call) {
  sa_family_t family = AF_UNSPEC;
  memory_of(call, 1).copy(reinterpret_cast<char*>(&family), sizeof family);
  return family == AF_INET || family == AF_INET6;
}

}  // namespace

std::optional<WriteWatch> WriteWatch::start(const Confinement& confinement, Descriptor log) {
  char byte = 0;
  const iovec own{&byte, 1};
  if (!can_continue_calls() || process_vm_readv(getpid(), &own, 1, &own, 1, 0) != 1) return std::nullopt;
  std::vector<sock_filter> program = watch_program();
  const sock_fprog filter{static_cast<unsigned short>(program.size()), program.data()};
  // Without the flag, older kernels slow every filtered process down to guard it against Spectre.
  Descriptor listener(
      static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                               SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter)));
  if (!listener) return std::nullopt;
  return WriteWatch(confinement.writable, std::move(log), std::move(listener));
}

void WriteWatch::answer() const {
  seccomp_notif call{};
  if (ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0 || hand_out_temporary_file(call)) return;
  const int error = judge(call);
  seccomp_notif_resp response{.id = call.id, .error = -error};
  if (error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

bool WriteWatch::is_writable(const fs::path& path) const {
  return std::ranges::any_of(writable_, [&](const std::string& folder) { return is_inside(path, folder); });
}

int WriteWatch::judge(const seccomp_notif& call) const {
  // A configure may download, but what connects after a link deploys the binary to another machine.
  if (call.data.nr == SYS_connect && connects_to_network(call) && step_of(call) != 0) {
    note(call, "the network");
    return EACCES;
  }
  for (const ChangedPath& row : kChangedPaths) {
    const std::optional<fs::path> path = row.call == call.data.nr ? changed_path(call, row) : std::nullopt;
    if (!path || is_writable(*path)) continue;
    if (row.effect == Effect::shares) return EXDEV;  // tools answer that by copying
    // These fail by themselves, with the error that `mkdir -p` and `rm -f` expect.
    std::error_code unreadable;
    const bool exists = fs::exists(fs::symlink_status(*path, unreadable));
    if (row.effect == (exists ? Effect::creates : Effect::removes)) continue;
    if (!is_cache_of_a_tool(*path)) note(call, *path);
    return EACCES;
  }
  return 0;
}

// tmpfile() ignores TMPDIR and asks for a nameless file in /tmp, which Landlock would refuse.
bool WriteWatch::hand_out_temporary_file(const seccomp_notif& call) const {
  const std::uint64_t flags = call.data.args[2];
  if (call.data.nr != SYS_openat || (flags & (O_TMPFILE | O_EXCL)) != (O_TMPFILE | O_EXCL)) return false;
  const Descriptor file(memfd_create("tmpfile", MFD_CLOEXEC));
  seccomp_notif_addfd gift{.id = call.id, .srcfd = static_cast<std::uint32_t>(file.get())};
  gift.newfd_flags = flags & O_CLOEXEC;
  seccomp_notif_resp response{.id = call.id, .val = ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ADDFD, &gift)};
  return response.val >= 0 && ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &response) == 0;
}

void WriteWatch::note(const seccomp_notif& call, const std::string& what) const {
  write_all(log_, pack_refusal({step_of(call), what}), "the list of refused writes");
}

}  // namespace cppbench::project
