#pragma once

#include <cstdint>
#include <string>

#include "support/process.h"

namespace cppbench::device {

/// How the command that held a remote shell came to give no answer.
struct Silence {
  bool had_answered = false;  // false: the machine was never reached
  bool has_ended = false;     // false: it is still running
  std::string output;         // since its last answer
  std::string errors;
};

enum class Entry : std::uint8_t { file, folder };

/// The commands of this machine that reach another. They are all that differs between adb and ssh.
class Transport {
 public:
  virtual ~Transport() = default;

  /// What the user calls the machine.
  virtual std::string name() const = 0;

  /// Starts a POSIX shell that reads our input. The other commands are used only while it runs.
  virtual Command shell_command() const = 0;

  /// Runs a script of that shell's language, whose stdin and stdout pass bytes unchanged.
  virtual Command script_command(const std::string& script) const = 0;

  /// Copies what a folder holds into one that exists there, with the files' times.
  virtual Command push_command(const fs::path& from, const fs::path& to) const = 0;

  /// Copies a file, or what a folder holds into one that exists here.
  virtual Command pull_command(Entry entry, const fs::path& from, const fs::path& to) const = 0;

  /// The cause and the remedy, as the text of an error.
  virtual std::string explain(const Silence& silence) const = 0;
};

/// The name in the letters that CTest allows in the id of a resource.
std::string resource_id(const std::string& name);

/// The id in an allocation of CTest's, which reads "id:emulator_5554,slots:1".
std::string allocated_id(const std::string& allocation);

}  // namespace cppbench::device
