#include "store/subject.h"

#include <algorithm>
#include <limits>

#include "project/paths.h"
#include "store/file_names.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "support/warnings/results.h"

namespace cppbench::store {
namespace {

// An argument may name any folder, such as /usr. DATA has no limit.
constexpr std::size_t kMostFilesOfArgument = 20'000;

/// Version control and builds change all the time, and are no input.
bool is_workshop(const fs::path& folder, const fs::path& workspace) {
  std::error_code unreadable;
  return folder.filename() == ".git" || fs::exists(folder / "CMakeCache.txt", unreadable) ||
         fs::equivalent(folder, workspace, unreadable);
}

/// The file itself, or the files in the folder at any depth. Nothing if there are more than `most`.
std::optional<std::vector<std::string>> files_at(const fs::path& path, const fs::path& workspace,
                                                 std::size_t most = std::numeric_limits<std::size_t>::max()) {
  std::error_code unreadable;
  if (fs::is_regular_file(path, unreadable)) return {{path.native()}};
  std::vector<std::string> files;
  std::set<fs::path> linked_folders;  // each is entered once, so that a circle of links ends
  const auto options =
      fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(path, options, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    throw_if_interrupted();
    if (entry->is_regular_file(unreadable)) files.push_back(entry->path().native());
    if (files.size() > most) return std::nullopt;
    if (!entry->is_directory(unreadable)) continue;
    const bool is_revisited = entry->is_symlink(unreadable) &&
                              !linked_folders.insert(fs::canonical(entry->path(), unreadable)).second;
    if (is_revisited || is_workshop(entry->path(), workspace)) entry.disable_recursion_pending();
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string content_digest(const Watched& watched, const std::vector<std::string>& files,
                           FileDigests& digests) {
  std::string listing;
  for (const std::string& file : files) {
    if (std::binary_search(watched.written.begin(), watched.written.end(), file)) continue;
    listing += fmt::format("{}\n{:x}\n", file.substr(watched.path.size()), digests.of(file).value_or(0));
  }
  return fingerprint(listing);
}

/// Each way in which a word may hold a path: as a whole, after `=`, `@` or a short option, or in a list.
std::vector<std::string> possible_paths(const std::string& word) {
  std::vector<std::string> paths{word};
  const std::string value = word.substr(word.find('=') + 1);
  for (const char separator : {',', ':', ';', ' '})
    for (std::string& item : split(value, separator)) paths.push_back(std::move(item));
  paths.push_back(value);
  if (word.starts_with('@')) paths.push_back(word.substr(1));
  if (word.starts_with('-') && word.size() > 2) paths.push_back(word.substr(2));
  std::erase(paths, "");
  return paths;
}

/// A folder that holds the project, or that all programs share, is a place to work in and no input.
bool may_be_input_folder(const fs::path& folder, const project::Variant& variant, const fs::path& workspace) {
  std::error_code unreadable;
  const fs::file_status status = fs::status(folder, unreadable);
  return fs::is_directory(status) && (status.permissions() & fs::perms::sticky_bit) == fs::perms::none &&
         !project::is_inside(variant.invocation.working_directory, folder) &&
         !project::is_inside(workspace, folder) && !project::is_inside(variant.executable, folder);
}

/// The user's file or folder that the variant's was copied from. What the build generates has none.
std::optional<fs::path> original_of(const fs::path& path, const project::Variant& variant) {
  std::error_code unreadable;
  const bool is_generated =
      project::is_inside(path, variant.build_root) &&
      !project::is_inside(variant.mirror / variant.source_root.relative_path(), variant.build_root);
  std::optional<fs::path> original = project::moved(path, variant.mirror, "/");
  return original && !is_generated && fs::exists(*original, unreadable) ? original : std::nullopt;
}

Watched watch_original(const Watched& copy, const fs::path& original, const fs::path& workspace,
                       FileDigests& digests) {
  Watched watched{.path = original};
  for (const std::string& file : copy.written)
    watched.written.push_back(watched.path + file.substr(copy.path.size()));
  watched.digest = content_digest(watched, *files_at(original, workspace), digests);
  return watched;
}

}  // namespace

Subject merged(const Subjects& subjects) {
  if (subjects.size() == 1) return subjects.begin()->second;
  Subject all;
  std::set<std::string> paths;
  for (const auto& [combination, subject] : subjects) {
    all.build_id = subject.build_id;
    all.invocation_id = fingerprint(all.invocation_id + subject.invocation_id);
    for (const Watched& watched : subject.watched)
      if (paths.insert(watched.path).second) all.watched.push_back(watched);
  }
  return all;
}

InputWatch::InputWatch(const project::Variant& variant, fs::path workspace)
    : variant_(variant), workspace_(std::move(workspace)) {
  for (const NamedPath& named : named_paths()) {
    const auto files = named.is_declared ? files_at(named.path, workspace_)
                                         : files_at(named.path, workspace_, kMostFilesOfArgument);
    for (const std::string& file : files.value_or(std::vector<std::string>{}))
      before_[file] = stamp_of(file).value_or(FileStamp{});
  }
}

void InputWatch::assume_outputs_of(const Subject& earlier) {
  for (const Watched& watched : earlier.watched) {
    if (watched.digest.empty()) earlier_outputs_.insert(watched.path);
    earlier_outputs_.insert(watched.written.begin(), watched.written.end());
  }
}

std::vector<InputWatch::NamedPath> InputWatch::named_paths() const {
  const project::Invocation& invocation = variant_.invocation;
  std::map<fs::path, bool> found;
  const auto add_mentioned = [&](const std::vector<std::string>& words, bool with_folders) {
    for (const std::string& word : words) {
      for (const std::string& text : possible_paths(word)) {
        const fs::path path = project::tidy(invocation.working_directory / text);
        if (starts_with_any(path.native() + '/', {"/proc/", "/sys/", "/dev/"})) continue;
        if (stamp_of(path) || (with_folders && may_be_input_folder(path, variant_, workspace_)))
          found.emplace(path, false);
      }
    }
  };
  // A variable's folders are search paths.
  for (const auto* words : invocation.word_lists()) add_mentioned(*words, words != &invocation.environment);
  if (invocation.input_file) found[*invocation.input_file] = true;
  for (const fs::path& path : invocation.data) found[path] = true;

  std::vector<NamedPath> named;
  named.reserve(found.size());
  for (const auto& [path, is_declared] : found) named.push_back({path, is_declared});
  return named;
}

std::optional<Watched> InputWatch::watch(const NamedPath& named, FileDigests& digests) const {
  const auto files = named.is_declared ? files_at(named.path, workspace_)
                                       : files_at(named.path, workspace_, kMostFilesOfArgument);
  if (!files) return std::nullopt;
  Watched watched{.path = named.path};
  if (earlier_outputs_.contains(watched.path)) return watched;
  for (const std::string& file : *files) {
    const auto before = before_.find(file);
    if (before == before_.end() || before->second != stamp_of(file) || earlier_outputs_.contains(file))
      watched.written.push_back(file);
  }
  // Only a declared folder may hold both inputs and outputs.
  if (!watched.written.empty() && (!named.is_declared || stamp_of(named.path)))
    return Watched{.path = named.path};
  watched.digest = content_digest(watched, *files, digests);
  return watched;
}

Subject InputWatch::subject() const {
  const project::Invocation& invocation = variant_.invocation;
  FileDigests digests(workspace_ / names::kDigests);
  Subject subject{.build_id = variant_.facts.id};
  std::vector<fs::path> program = variant_.libraries;
  program.push_back(variant_.executable);
  for (const fs::path& file : program) {
    Watched& watched = subject.watched.emplace_back(Watched{.path = file, .is_program = true});
    watched.digest = content_digest(watched, {watched.path}, digests);
  }

  std::vector<std::string> parts{invocation.working_directory, std::to_string(invocation.expected_exit),
                                 invocation.input_file.value_or(""), invocation.ready};
  for (const auto* words : invocation.word_lists()) parts.push_back(shell_join(*words));
  for (const NamedPath& named : named_paths()) {
    if (std::find(program.begin(), program.end(), named.path) != program.end()) continue;
    std::optional<Watched> watched = watch(named, digests);
    if (!watched) continue;
    if (!watched->digest.empty()) parts.push_back(watched->path + ' ' + watched->digest);
    // The variant's own version changes only with its next build, and the user's at any time.
    watched->is_program = !variant_.mirror.empty() && project::is_inside(named.path, variant_.mirror);
    if (watched->is_program && !watched->digest.empty()) {
      if (const auto original = original_of(named.path, variant_))
        subject.watched.push_back(watch_original(*watched, *original, workspace_, digests));
    }
    subject.watched.push_back(std::move(*watched));
  }
  subject.invocation_id = fingerprint(join(parts, "\n"));
  return subject;
}

std::optional<Warning> change_since(const Subject& subject, const fs::path& workspace) {
  FileDigests digests(workspace / names::kDigests);
  for (const Watched& watched : subject.watched) {
    std::error_code unreadable;
    if (watched.digest.empty() || !fs::exists(watched.path, unreadable)) continue;
    if (content_digest(watched, *files_at(watched.path, workspace), digests) != watched.digest)
      return watched.is_program ? warnings::kProgramChanged() : warnings::kFileChanged(watched.path);
  }
  return std::nullopt;
}

}  // namespace cppbench::store
