#include "device/remote/sync.h"

#include <sys/stat.h>

#include <algorithm>
#include <sstream>

#include "support/console.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr const char* kListing = "find . -print0 | xargs -0 stat -c '%f %s %Y %n'";
constexpr const char* kManifestName = ".cppbench-files";
constexpr const char* kNextManifestName = ".cppbench-files.new";
constexpr std::string_view kManifestHeading = "format 1\n";

/// Reads lines of "WORD SIZE TIME ./NAME", which both the manifest and the listing have.
Manifest parse_file_lines(const std::string& text) {
  Manifest files;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t name = line.find(" ./");
    if (name == std::string::npos) continue;
    std::istringstream fields(line.substr(0, name));
    PushedFile file;
    if (fields >> file.content >> file.size >> file.modified) files[line.substr(name + 3)] = file;
  }
  return files;
}

bool has_type(const PushedFile& listed, unsigned type) {
  return (parse_number<unsigned>(listed.content, 16).value_or(0) & S_IFMT) == type;
}

std::string content_key(const fs::path& file, FileDigests& digests) {
  throw_if_interrupted();
  const std::optional<std::uint64_t> digest = digests.of(file);
  if (!digest) fail("cannot read {}", printable(file.string()));
  const bool executable = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return fmt::format("{:016x}{}", *digest, executable ? "x" : "");
}

std::set<std::string> all_folders(const Tree& tree) {
  std::set<std::string> folders;
  const auto add_with_parents = [&](fs::path folder) {
    while (!folder.empty() && folders.insert(folder).second) folder = folder.parent_path();
  };
  for (const std::string& folder : tree.folders) add_with_parents(folder);
  for (const auto* entries : {&tree.files, &tree.links})
    for (const auto& entry : *entries) add_with_parents(fs::path(entry.first).parent_path());
  return folders;
}

std::vector<std::string> unwanted_entries(const Tree& tree, const Manifest& listed) {
  const std::set<std::string> folders = all_folders(tree);
  std::vector<std::string> names;
  for (const auto& [name, entry] : listed) {
    const fs::path parent = fs::path(name).parent_path();
    const bool is_wanted =
        has_type(entry, S_IFDIR)
            ? folders.contains(name)
            : has_type(entry, S_IFREG) && (tree.files.contains(name) || name == kManifestName);
    const bool goes_with_parent = !parent.empty() && !folders.contains(parent);
    if (!is_wanted && !goes_with_parent) names.push_back(name);
  }
  return names;
}

std::string run_in(Connection& connection, const fs::path& folder, const std::string& script) {
  return connection.shell().run(
      fmt::format("(set -e; mkdir -p {0}; cd {0}\n{1}\n)", shell_quote(folder.string()), script),
      "update " + folder.string());
}

/// Lines of shell that give each name to the command, in batches that fit any command line.
std::string for_each_name(const std::string& command, const std::vector<std::string>& names) {
  constexpr std::size_t kBatchBytes = 30'000;
  std::string script;
  for (auto name = names.begin(); name != names.end();) {
    std::string line = command;
    for (; name != names.end() && line.size() < kBatchBytes; ++name) line += ' ' + shell_quote("./" + *name);
    script += line + '\n';
  }
  return script;
}

void stage_file(const fs::path& source, const fs::path& staged, const std::optional<fs::path>& strip) {
  fs::create_directories(staged.parent_path());
  if (strip) {
    run_or_fail({.arguments = {*strip, "--strip-unneeded", "-o", staged, source}},
                "strip " + source.string());
    return;
  }
  std::error_code other_file_system;
  fs::create_hard_link(fs::canonical(source), staged, other_file_system);
  if (other_file_system) fs::copy_file(source, staged);
}

/// Gathers the files to push in one folder, with the manifest that will be true once they have arrived.
void stage_push(const Tree& tree, SyncPlan& plan, const fs::path& staging,
                const std::optional<fs::path>& strip) {
  for (const std::string& name : plan.push) {
    stage_file(tree.files.at(name), staging / name, tree.is_code ? strip : std::nullopt);
    struct stat status {};
    if (stat((staging / name).c_str(), &status) != 0) fail_errno("cannot read {}", (staging / name).string());
    plan.manifest[name].size = status.st_size;
    plan.manifest[name].modified = status.st_mtime;
  }
  write_file(staging / kNextManifestName, manifest_text(plan.manifest));
}

std::string describe_push(const SyncPlan& plan) {
  double bytes = 0;
  for (const std::string& name : plan.push) bytes += static_cast<double>(plan.manifest.at(name).size);
  return fmt::format("Pushing {} ({})",
                     plan.push.size() == 1 ? fs::path(plan.push.front()).filename().string()
                                           : format_count(plan.push.size()) + " files",
                     format_bytes(bytes));
}

}  // namespace

SyncPlan plan_sync(const Tree& tree, const std::string& listing, const std::string& manifest_text,
                   FileDigests& digests) {
  const Manifest listed = parse_file_lines(listing);
  const Manifest pushed =
      manifest_text.starts_with(kManifestHeading) ? parse_file_lines(manifest_text) : Manifest{};
  SyncPlan plan{.remove = unwanted_entries(tree, listed)};
  std::set<std::string> missing_folders = all_folders(tree);
  for (const auto& [name, entry] : listed)
    if (has_type(entry, S_IFDIR)) missing_folders.erase(name);
  plan.make_folders.assign(missing_folders.begin(), missing_folders.end());

  for (const auto& [name, source] : tree.files) {
    const std::string content = content_key(source, digests);
    const auto then = pushed.find(name);
    const auto now = listed.find(name);
    const bool is_current = then != pushed.end() && now != listed.end() && has_type(now->second, S_IFREG) &&
                            then->second.content == content && then->second.size == now->second.size &&
                            then->second.modified == now->second.modified;
    plan.manifest[name] = is_current ? then->second : PushedFile{content};
    if (!is_current) plan.push.push_back(name);
  }
  return plan;
}

std::string manifest_text(const Manifest& manifest) {
  std::string text(kManifestHeading);
  for (const auto& [name, file] : manifest)
    text += fmt::format("{} {} {} ./{}\n", file.content, file.size, file.modified, name);
  return text;
}

std::vector<fs::path> find_strays(Connection& connection, const Tree& tree, const fs::path& folder) {
  std::vector<fs::path> strays;
  for (const std::string& name :
       unwanted_entries(tree, parse_file_lines(run_in(connection, folder, kListing))))
    strays.push_back(folder / name);
  return strays;
}

void sync_tree(Connection& connection, const Tree& tree, const fs::path& folder,
               const std::optional<fs::path>& strip, FileDigests& digests) {
  // One script saves a round trip. The manifest's heading shows where the listing ends.
  const std::string answer =
      run_in(connection, folder, fmt::format("{0}; [ ! -f {1} ] || cat {1}", kListing, kManifestName));
  const std::size_t manifest =
      std::min(answer.find('\n' + std::string(kManifestHeading)), answer.size() - 1) + 1;
  SyncPlan plan = plan_sync(tree, answer.substr(0, manifest), answer.substr(manifest), digests);

  // Until the push is whole, no file counts as current.
  if (!plan.push.empty()) plan.remove.emplace_back(kManifestName);
  std::string script = for_each_name("rm -rf", plan.remove) + for_each_name("mkdir -p", plan.make_folders);
  for (const auto& [name, target] : tree.links)
    script += shell_join({"ln", "-s", target, "./" + name}) + '\n';
  if (!script.empty()) run_in(connection, folder, script);
  if (plan.push.empty()) return;

  const ScratchFolder staging(connection.host_scratch() / "push");
  stage_push(tree, plan, staging.path(), strip);
  console::status(describe_push(plan));
  connection.transfer(connection.transport().push_command(staging.path(), folder),
                      "push to " + folder.string());
  run_in(connection, folder, shell_join({"mv", kNextManifestName, kManifestName}));
}

}  // namespace cppbench::device
