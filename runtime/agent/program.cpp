#include "agent/program.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "format/control.h"

namespace cppbench::agent {
namespace {

bool sets_variable(std::string_view entry, std::string_view name) {
  return entry.size() > name.size() && entry[name.size()] == '=' && entry.substr(0, name.size()) == name;
}

std::vector<std::string> environment_with(const std::vector<std::string>& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!sets_variable(*entry, format::kControlVariable)) entries.emplace_back(*entry);
  }
  for (const std::string& change : changes) {
    const std::string name = change.substr(0, change.find('='));
    const auto same_name = [&](const std::string& entry) { return sets_variable(entry, name); };
    entries.erase(std::remove_if(entries.begin(), entries.end(), same_name), entries.end());
    if (name != change) entries.push_back(change);
  }
  return entries;
}

/// Unlike execvp, this uses the program's PATH, and hands no foreign executable to the shell.
std::string find_command(const std::string& name, const std::vector<std::string>& environment) {
  if (name.find('/') != std::string::npos) return name;
  std::string_view folders = "/usr/bin:/bin";
  for (const std::string& entry : environment) {
    if (sets_variable(entry, "PATH")) folders = std::string_view(entry).substr(sizeof "PATH");
  }
  while (!folders.empty()) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    folders.remove_prefix(std::min(folder.size() + 1, folders.size()));
    std::string path = std::string(folder.empty() ? "." : folder).append("/").append(name);
    struct stat file {};
    if (stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode) && access(path.c_str(), X_OK) == 0)
      return path;
  }
  return name;
}

CommandLine command_line(std::vector<std::string> arguments, const std::vector<std::string>& environment) {
  if (arguments.empty()) return {};
  std::string path = find_command(arguments.front(), environment);
  return {std::move(path), std::move(arguments)};
}

std::vector<std::string> all_arguments(const format::Message& definition) {
  std::vector<std::string> arguments = definition.texts("emulator");
  arguments.push_back(definition.text("executable"));
  for (std::string& argument : definition.texts("argument")) arguments.push_back(std::move(argument));
  return arguments;
}

std::vector<StandIn> stand_ins_of(const format::Message& definition) {
  const std::vector<std::string> places = definition.texts("place");
  const std::vector<std::string> files = definition.texts("stand_in");
  std::vector<StandIn> stand_ins;
  for (std::size_t i = 0; i < std::min(places.size(), files.size()); ++i)
    stand_ins.push_back({places[i], files[i]});
  return stand_ins;
}

}  // namespace

Program::Program(const format::Message& definition)
    : executable(definition.text("executable")),
      emulated(definition.has("emulator")),
      environment(environment_with(definition.texts("environment"))),
      command(command_line(all_arguments(definition), environment)),
      setup(command_line(definition.texts("setup"), environment)),
      load(command_line(definition.texts("load"), environment)),
      ready(definition.text("ready")),
      directory(definition.text("directory")),
      input_file(definition.text("input")),
      captures_output(definition.has("capture")),
      is_throttled(definition.has("throttle")),
      cores(definition.numbers("core")),
      expected_exit(static_cast<int>(definition.number("exit"))),
      timeout(definition.number("timeout_ns")),
      stand_ins(stand_ins_of(definition)),
      copies(definition.texts("renew")),
      rank_definition(definition.text("rank_definition")) {}

}  // namespace cppbench::agent
