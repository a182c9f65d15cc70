#include "project/steps/object_store.h"

#include <algorithm>

#include "project/copy/private_place.h"
#include "project/steps/compile_inputs.h"
#include "project/steps/object_paths.h"
#include "project/word_files.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

// An entry is a hard link to the object, and a note with these words.
enum NoteField : std::uint8_t { kCommandField, kInputsField, kObjectField, kDependenciesField, kNoteFields };

fs::path stored_object(const fs::path& entry) { return entry.native() + ".o"; }
fs::path stored_remarks(const fs::path& entry) { return entry.native() + ".remarks"; }

}  // namespace

ObjectStore::ObjectStore(const CompileStep& step, fs::path mirror, fs::path remarks)
    : step_(step),
      mirror_(std::move(mirror)),
      remarks_(std::move(remarks)),
      side_(mirror_.parent_path().filename()),
      command_(fingerprint_command(step, mirror_)) {}

fs::path ObjectStore::entry_of(std::string_view side) const {
  const std::string name = fingerprint(replaced(fs::absolute(step_.object).native(), side_, ""));
  return objects_of(mirror_.parent_path().parent_path()) / (name + '-' + std::string(side));
}

bool ObjectStore::reuse() const {
  return std::ranges::any_of(kSideFolders, [&](std::string_view side) { return reuse_from(side); });
}

bool ObjectStore::reuse_from(std::string_view side) const {
  const fs::path entry = entry_of(side);
  const std::vector<std::string> note = read_words(entry);
  if (note.size() != kNoteFields || note[kCommandField] != command_ || !fs::exists(stored_object(entry)))
    return false;
  const std::string dependencies = replaced(note[kDependenciesField], side, side_);
  if (fingerprint_inputs(step_, parse_dependencies(dependencies), mirror_) != note[kInputsField])
    return false;

  // A step of the build may have edited the object in place.
  std::string object = read_file(stored_object(entry));
  if (fingerprint(object) != note[kObjectField]) return false;
  if (side != side_ &&
      (is_lto_object(object) ? preprocessed_text_names_side() : !rename_folder(object, side, side_)))
    return false;
  write_file(step_.object, object);
  write_file(step_.dependency_file, dependencies);
  if (!remarks_.empty()) write_words(remarks_, read_words(stored_remarks(entry)));
  keep(dependencies, note[kInputsField]);
  return true;
}

bool ObjectStore::preprocessed_text_names_side() const {
  const CommandResult text = run_command({.arguments = step_.compiler + ToolWords{"-E", "-P", step_.source}});
  return text.status != 0 || text.output.find(side_) != std::string::npos;
}

void ObjectStore::keep() const {
  if (!fs::exists(step_.dependency_file) || !fs::exists(step_.object)) return;
  const std::string dependencies = read_file(step_.dependency_file);
  const std::string inputs = fingerprint_inputs(step_, parse_dependencies(dependencies), mirror_);
  if (!inputs.empty()) keep(dependencies, inputs);
}

void ObjectStore::keep(const std::string& dependencies, const std::string& inputs) const {
  const fs::path entry = entry_of(side_);
  fs::remove(stored_object(entry));
  std::error_code no_links;
  fs::create_hard_link(step_.object, stored_object(entry), no_links);
  if (no_links) fs::copy_file(step_.object, stored_object(entry));
  if (!remarks_.empty()) write_words(stored_remarks(entry), read_words(remarks_));
  write_words(entry, {command_, inputs, fingerprint(MappedFile(step_.object).bytes()), dependencies});
}

}  // namespace cppbench::project
