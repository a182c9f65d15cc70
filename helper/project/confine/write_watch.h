#pragma once

#include <optional>

#include "project/confine/confinement.h"

struct seccomp_notif;

namespace cppbench::project {

/// Is asked by the kernel before this process or a descendant changes a file, and refuses what the
/// confinement does not allow. Landlock cannot do three things that this does: it guards no file's times or
/// mode, it does not say what it refused, and a container may hide it. This is a guard against accidents, not
/// against malice.
class WriteWatch {
 public:
  /// Nothing if the kernel cannot do it. Afterwards this process must not open a file to write, for it would
  /// wait for its own answer.
  static std::optional<WriteWatch> start(const Confinement& confinement, Descriptor log);

  /// Readable while a process waits for answer().
  int descriptor() const { return listener_.get(); }
  void answer() const;

 private:
  WriteWatch(std::vector<std::string> writable, Descriptor log, Descriptor listener)
      : writable_(std::move(writable)), log_(std::move(log)), listener_(std::move(listener)) {}

  bool is_writable(const fs::path& path) const;
  /// 0, or the errno to refuse the call with.
  int judge(const seccomp_notif& call) const;
  bool hand_out_temporary_file(const seccomp_notif& call) const;
  void note(const seccomp_notif& call, const std::string& what) const;

  std::vector<std::string> writable_;
  Descriptor log_;
  Descriptor listener_;
};

}  // namespace cppbench::project
