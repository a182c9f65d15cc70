#include "device/android/placement.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::size_t kMostDataEntries = 200'000;

/// Without dots or a final slash.
fs::path tidied(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// An argument that leads here means the device's own file, and not the host's.
bool is_system_path(const fs::path& path) {
  static constexpr std::array kFolders{"/dev", "/proc",    "/sys",      "/etc",    "/bin",       "/sbin",
                                       "/lib", "/usr/bin", "/usr/sbin", "/system", "/data/local"};
  return std::any_of(kFolders.begin(), kFolders.end(),
                     [&](const char* root) { return is_within(path, root); });
}

std::string mirrored_name(const fs::path& host_path) { return tidied(host_path).relative_path(); }

/// One letter each, so that the two sides of a comparison get paths of one length.
const char* variant_folder(const project::Variant& variant) {
  const bool is_candidate = variant.side == project::Side::candidate;
  if (variant.kind == project::VariantKind::timed) return is_candidate ? "a" : "b";
  return is_candidate ? "i" : "j";
}

class Planner {
 public:
  Planner(const project::Variant& variant, const project::Invocation& invocation, const fs::path& folder)
      : variant_(variant), working_directory_(tidied(invocation.working_directory)) {
    plan_.code_folder = folder / variant_folder(variant);
    plan_.data_folder = folder / "data";
    plan_.code.is_code = true;
    plan_.data.folders.insert(mirrored_name(working_directory_));
  }

  Placement& plan() { return plan_; }

  fs::path mirrored(const fs::path& host_path) const { return plan_.data_folder / mirrored_name(host_path); }

  /// The build tree's layout is kept, for programs that look for plugins beside themselves.
  fs::path add_code(const fs::path& file) {
    const fs::path name = is_within(file, variant_.build_root) ? file.lexically_relative(variant_.build_root)
                                                               : "lib" / file.filename();
    plan_.code.files[name] = file;
    return device_code_[file] = plan_.code_folder / name;
  }

  /// The loader asks for a library by its soname, which on the host is a link beside it.
  void add_links_to(const fs::path& library) {
    const fs::path folder = device_code_.at(library).parent_path().lexically_relative(plan_.code_folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(library.parent_path())) {
      std::error_code dangling;
      const std::string name = tidied(folder / entry.path().filename());
      if (!plan_.code.files.contains(name) && fs::equivalent(entry, library, dangling))
        plan_.code.links[name] = library.filename();
    }
  }

  void add_data(const fs::path& path) {
    if (!fs::exists(path)) fail("cannot push {} to the device: it does not exist.", path.string());
    data_roots_.push_back(tidied(path));
    add_data_entry(path);
    if (fs::is_directory(path)) add_folder_content(path);
    link_beside_executable(tidied(path));
  }

  /// A word that is a path, or ends in "=path". A file that it names is pushed, and an absolute path to what
  /// is on the device becomes the device's. Any other word stays as it is.
  std::string translated(const std::string& word) {
    if (const auto path = translated_path(word)) return *path;
    const std::size_t value = word.find('=') + 1;
    const auto path = value == 0 ? std::nullopt : translated_path(word.substr(value));
    return path ? word.substr(0, value) + *path : word;
  }

 private:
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
        fail("DATA {} holds more than {} entries. Name only what the program reads.", folder.string(),
             format_count(kMostDataEntries));
      }
      if (entry->is_directory() && is_no_data(*entry)) {
        entry.disable_recursion_pending();
      } else {
        add_data_entry(*entry);
      }
    }
  }

  /// A repository, a build tree, or a link that leads back up.
  static bool is_no_data(const fs::directory_entry& folder) {
    const fs::path& path = folder.path();
    return path.filename() == ".git" || fs::exists(path / "CMakeCache.txt") ||
           (folder.is_symlink() && is_within(fs::canonical(path.parent_path()), fs::canonical(path)));
  }

  /// What the program finds beside itself on the host, it finds there on the device.
  void link_beside_executable(const fs::path& data) {
    const fs::path beside = variant_.executable.parent_path();
    const fs::path folder =
        device_code_.at(variant_.executable).parent_path().lexically_relative(plan_.code_folder);
    for (fs::path part = data; part.has_filename(); part = part.parent_path()) {
      std::error_code absent;
      const fs::path twin = beside / part.filename();
      if (part == data ? !fs::exists(twin) : !fs::equivalent(twin, part, absent)) continue;
      const auto holds_code = [&](const auto& code) { return is_within(code.first, twin); };
      if (std::none_of(device_code_.begin(), device_code_.end(), holds_code))
        plan_.code.links[tidied(folder / part.filename())] = mirrored(part);
    }
  }

  std::optional<std::string> translated_path(const std::string& text) {
    if (text.empty()) return std::nullopt;
    const fs::path path = working_directory_ / text;
    const fs::path tidy = tidied(path);
    if (const auto code = device_code_.find(tidy); code != device_code_.end() && text.starts_with('/'))
      return code->second;
    std::error_code no_path;
    const bool is_file = fs::is_regular_file(path, no_path) && !is_system_path(tidy);
    if (!is_file && !is_on_device(tidy)) return std::nullopt;
    if (is_file || fs::is_directory(path, no_path)) {
      add_data_entry(path);
    } else if (fs::is_directory(tidy.parent_path(), no_path)) {
      add_data_entry(tidy.parent_path());  // for a file that the program writes
    } else if (!text.starts_with('/')) {
      return std::nullopt;
    }
    return text.starts_with('/') ? plan_.data_folder.string() + text : text;
  }

  bool is_on_device(const fs::path& path) const {
    if (!path.has_filename()) return false;
    if (working_directory_.has_filename() && is_within(path, working_directory_)) return true;
    return std::any_of(data_roots_.begin(), data_roots_.end(), [&](const fs::path& root) {
      return is_within(path, root) || path == root.parent_path();
    });
  }

  const project::Variant& variant_;
  fs::path working_directory_;
  std::map<fs::path, fs::path> device_code_;  // by host path
  std::vector<fs::path> data_roots_;
  Placement plan_;
};

void add_library_path(const std::vector<fs::path>& libraries, std::vector<std::string>& environment) {
  constexpr std::string_view kPrefix = "LD_LIBRARY_PATH=";
  std::vector<std::string> folders;
  for (const fs::path& library : libraries) {
    if (std::find(folders.begin(), folders.end(), library.parent_path().string()) == folders.end())
      folders.push_back(library.parent_path());
  }
  if (folders.empty()) return;
  for (const std::string& entry : environment)
    if (entry.starts_with(kPrefix) && entry != kPrefix) folders.push_back(entry.substr(kPrefix.size()));
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(kPrefix); });
  environment.push_back(std::string(kPrefix) + join(folders, ":"));
}

}  // namespace

Placement plan_placement(const project::Variant& variant, const project::Benchmark& benchmark,
                         const std::vector<fs::path>& other_libraries, const fs::path& folder) {
  Planner planner(variant, benchmark.invocation, folder);
  Launch launch{.executable = planner.add_code(variant.executable),
                .invocation = benchmark.invocation,
                .cores = benchmark.cores};
  std::vector<fs::path> libraries;
  for (const fs::path& library : variant.libraries) libraries.push_back(planner.add_code(library));
  launch.code_files = libraries;
  launch.code_files.push_back(launch.executable);
  for (const fs::path& library : other_libraries) libraries.push_back(planner.add_code(library));
  for (const auto* group : {&variant.libraries, &other_libraries})
    for (const fs::path& library : *group) planner.add_links_to(library);

  project::Invocation& invocation = launch.invocation;
  for (fs::path& data : invocation.data) {
    planner.add_data(data);
    data = planner.mirrored(data);
  }
  if (invocation.input_file && !is_within(*invocation.input_file, "/dev")) {
    planner.add_data(*invocation.input_file);
    invocation.input_file = planner.mirrored(*invocation.input_file);
  }
  invocation.working_directory = planner.mirrored(invocation.working_directory);
  for (auto* words : {&invocation.arguments, &invocation.environment, &invocation.setup})
    for (std::string& word : *words) word = planner.translated(word);
  add_library_path(libraries, invocation.environment);

  planner.plan().launch = std::move(launch);
  return std::move(planner.plan());
}

}  // namespace cppbench::device
