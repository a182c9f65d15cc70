#include "device/remote/placement.h"

#include <algorithm>
#include <array>
#include <span>

#include "device/library_path.h"
#include "project/binary_facts.h"
#include "project/paths.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::size_t kMostDataEntries = 200'000;

/// An argument that leads here means the device's own file, and not the host's.
bool is_system_path(const fs::path& path) {
  static constexpr std::array kFolders{"/dev", "/proc",    "/sys",      "/etc",    "/bin",       "/sbin",
                                       "/lib", "/usr/bin", "/usr/sbin", "/system", "/data/local"};
  return std::any_of(kFolders.begin(), kFolders.end(),
                     [&](const char* root) { return project::is_inside(path, root); });
}

/// A repository, a build tree, or a link that leads back up.
bool is_no_data(const fs::directory_entry& folder) {
  const fs::path& path = folder.path();
  return path.filename() == ".git" || fs::exists(path / "CMakeCache.txt") ||
         (folder.is_symlink() && project::is_inside(fs::canonical(path.parent_path()), fs::canonical(path)));
}

std::string mirrored_name(const fs::path& host_path) { return project::tidy(host_path).relative_path(); }

/// One letter each, so that the two sides of a comparison get paths of one length.
const char* variant_folder(const project::Variant& variant) {
  const bool is_candidate = variant.side == project::Side::candidate;
  if (variant.kind == project::VariantKind::timed) return is_candidate ? "a" : "b";
  return is_candidate ? "i" : "j";
}

/// The build tree, or as much more as holds every output folder.
fs::path code_root(const project::Variant& variant) {
  fs::path root = project::common_ancestor(variant.build_root, variant.executable);
  for (const fs::path& library : variant.libraries) root = project::common_ancestor(root, library);
  return root;
}

class Planner {
 public:
  Planner(const project::Variant& variant, const fs::path& folder)
      : executable_(variant.executable),
        code_root_(code_root(variant)),
        source_root_(variant.source_root),
        mirror_(variant.mirror),
        working_directory_(project::tidy(variant.invocation.working_directory)) {
    plan_.code_folder = folder / variant_folder(variant);
    plan_.data_folder = folder / "data";
    plan_.code.is_code = true;
    plan_.data.folders.insert(mirrored_name(working_directory_));
  }

  Placement& plan() { return plan_; }

  fs::path mirrored(const fs::path& host_path) const { return plan_.data_folder / mirrored_name(host_path); }

  fs::path add_code(const fs::path& file) {
    plan_.code.files[code_name(file)] = file;
    return plan_.code_folder / code_name(file);
  }

  /// The loader asks for a library by its soname, which on the host is a link beside it.
  fs::path add_library(const fs::path& library) {
    for (const fs::directory_entry& entry : fs::directory_iterator(library.parent_path())) {
      std::error_code dangling;
      if (entry.path() != library && fs::equivalent(entry, library, dangling) &&
          !plan_.code.files.contains(code_name(entry)))
        plan_.code.links[code_name(entry)] = library.filename();
    }
    plan_.code.links.erase(code_name(library));
    return add_code(library);
  }

  /// One that does not exist is for SETUP to make.
  void add_data(const fs::path& path) {
    const auto holds_it = [&](const fs::path& root) { return project::is_inside(project::tidy(path), root); };
    const bool is_new = std::none_of(data_roots_.begin(), data_roots_.end(), holds_it);
    data_roots_.push_back(project::tidy(path));
    add_data_entry(fs::exists(path) ? path : project::tidy(path).parent_path());
    if (fs::is_directory(path)) add_folder_content(path);
    if (is_new) link_near_executable(project::tidy(path));
  }

  /// A word that is a path, or ends in "=path". A file that it names is pushed, and an absolute path to what
  /// is on the device becomes the device's. Any other word stays as it is.
  std::string translated(const std::string& word) {
    if (const auto path = translated_path(word); path && *path != word) return *path;
    const std::size_t value = word.find('=') + 1;
    const auto path = value == 0 ? std::nullopt : translated_path(word.substr(value));
    return path ? word.substr(0, value) + *path : word;
  }

  /// An installed program, such as mpiexec, needs its own libraries and processor, so the device's is meant.
  bool is_installed_program(const fs::path& command) const {
    const auto holds_it = [&](const fs::path& root) {
      return !root.empty() && project::is_inside(command, root);
    };
    std::error_code no_path;
    return command.is_absolute() && !is_on_device(project::tidy(command)) &&
           std::ranges::none_of(std::array{code_root_, source_root_, mirror_}, holds_it) &&
           fs::is_regular_file(command, no_path) && project::is_elf_file(command);
  }

 private:
  /// The build tree's layout is kept, for programs that look for plugins beside themselves.
  fs::path code_name(const fs::path& file) const {
    return project::is_inside(file, code_root_) ? file.lexically_relative(code_root_)
                                                : ".libs" / file.filename();
  }

  bool holds_code(const fs::path& host_path) const {
    return std::any_of(plan_.code.files.begin(), plan_.code.files.end(),
                       [&](const auto& code) { return project::is_inside(code.second, host_path); });
  }

  void add_data_entry(const fs::path& path) {
    if (path.native().find('\n') != std::string::npos)
      fail("cannot push {} to the device: its name holds a line end.", printable(path.native()));
    if (fs::is_directory(path)) plan_.data.folders.insert(mirrored_name(path));
    if (fs::is_regular_file(path)) plan_.data.files[mirrored_name(path)] = path;
  }

  void add_folder_content(const fs::path& folder) {
    std::size_t count = 0;
    const auto options = fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator entry(folder, options), end; entry != end; ++entry) {
      if (++count > kMostDataEntries) {
        fail("{} holds more than {} entries. Name only what the program reads.", folder.string(),
             format_count(kMostDataEntries));
      }
      if (entry->is_directory() && is_no_data(*entry)) {
        entry.disable_recursion_pending();
      } else {
        add_data_entry(*entry);
      }
    }
  }

  /// What the program finds beside itself or some folders up on the host, it finds there on the device.
  void link_near_executable(const fs::path& data) {
    const auto link = [&](const fs::path& twin) {
      if (!holds_code(twin)) plan_.code.links[code_name(twin)] = mirrored(data);
    };
    // The build may have put a copy there.
    if (const fs::path twin = executable_.parent_path() / data.filename(); fs::exists(twin)) link(twin);
    for (fs::path folder = executable_; folder != code_root_ && folder.has_filename();) {
      folder = folder.parent_path();
      for (fs::path base = data; base.has_filename();) {
        base = base.parent_path();
        std::error_code absent;
        const fs::path twin = folder / data.lexically_relative(base);
        if (fs::equivalent(twin, data, absent)) link(twin);
      }
    }
  }

  std::optional<std::string> translated_path(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const bool is_absolute = text.starts_with('/');
    const fs::path path = working_directory_ / text;
    const fs::path plain = project::tidy(path);
    std::error_code no_path;
    const bool is_file = fs::is_regular_file(path, no_path) && !is_system_path(plain);
    if (is_absolute && project::is_inside(plain, code_root_)) {
      if (is_file && project::is_elf_file(path)) return add_code(plain);
      if (holds_code(plain)) return plan_.code_folder / code_name(plain);
    }
    if (!is_file && !is_on_device(plain)) return std::nullopt;
    if (is_file || fs::is_directory(path, no_path)) {
      add_data_entry(path);
      const bool is_below = plain != working_directory_ && project::is_inside(plain, working_directory_);
      if (!is_file && is_below && !is_no_data(fs::directory_entry(plain))) add_folder_content(plain);
    } else if (fs::is_directory(plain.parent_path(), no_path)) {
      add_data_entry(plain.parent_path());  // for a file that the program writes
    } else {
      // It may be a shell command that only begins with a path, so its other bytes stay.
      return is_absolute ? std::optional(plan_.data_folder.native() + text) : std::nullopt;
    }
    return is_absolute ? mirrored(plain).string() + (text.ends_with('/') ? "/" : "") : text;
  }

  bool is_on_device(const fs::path& path) const {
    if (!path.has_filename()) return false;
    if (working_directory_.has_filename() && project::is_inside(path, working_directory_)) return true;
    return std::any_of(data_roots_.begin(), data_roots_.end(), [&](const fs::path& root) {
      return project::is_inside(path, root) || path == root.parent_path();
    });
  }

  fs::path executable_;
  fs::path code_root_;
  fs::path source_root_;
  fs::path mirror_;
  fs::path working_directory_;
  std::vector<fs::path> data_roots_;
  Placement plan_;
};

void place_invocation(Planner& planner, project::Invocation& invocation) {
  std::sort(invocation.data.begin(), invocation.data.end());  // a folder before what is in it
  for (fs::path& data : invocation.data) {
    planner.add_data(data);
    data = planner.mirrored(data);
  }
  if (invocation.input_file && !project::is_inside(*invocation.input_file, "/dev")) {
    planner.add_data(*invocation.input_file);
    invocation.input_file = planner.mirrored(*invocation.input_file);
  }
  invocation.working_directory = planner.mirrored(invocation.working_directory);
  for (auto* words : invocation.word_lists()) {
    const bool is_command = words != &invocation.arguments && words != &invocation.environment;
    const bool keeps_first = is_command && !words->empty() && planner.is_installed_program(words->front());
    for (std::string& word : std::span(*words).subspan(keeps_first ? 1 : 0)) word = planner.translated(word);
  }
}

}  // namespace

Placement plan_placement(const project::Variant& variant, const std::optional<fs::path>& shared_stl,
                         const fs::path& folder, const std::string& library_path) {
  Planner planner(variant, folder);
  Launch launch{.executable = planner.add_code(variant.executable), .invocation = variant.invocation};
  std::vector<fs::path> libraries;
  libraries.reserve(variant.libraries.size());
  for (const fs::path& library : variant.libraries) libraries.push_back(planner.add_library(library));
  launch.code_files = libraries;
  launch.code_files.push_back(launch.executable);
  for (const fs::path& library : variant.prebuilt_libraries)
    libraries.push_back(planner.add_library(library));
  if (shared_stl) {
    if (!fs::exists(*shared_stl))
      fail("the build uses c++_shared, but the NDK has no {}. Install the NDK again.", shared_stl->string());
    libraries.push_back(planner.add_library(*shared_stl));
  }

  place_invocation(planner, launch.invocation);
  add_library_path(libraries, launch.invocation.environment, library_path);
  planner.plan().launch = std::move(launch);
  return std::move(planner.plan());
}

}  // namespace cppbench::device
