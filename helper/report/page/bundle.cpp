#include "report/page/bundle.h"

#include <fmt/format.h>

#include <map>

#include "support/text.h"

namespace cppbench::report {
namespace {

std::string_view text_between(std::string_view text, char open, char close) {
  text.remove_prefix(text.find(open) + 1);
  return text.substr(0, text.find(close));
}

/// The name in "function name(...", "class Name {" or "const name = ...".
std::string_view declared_name(std::string_view declaration) {
  declaration.remove_prefix(declaration.find(' ') + 1);
  return declaration.substr(0, declaration.find_first_of("( "));
}

class ScriptBundle {
 public:
  /// Adds the module after those that it imports, and returns the variable that holds its exports.
  std::string add(const fs::path& file) {
    const auto [known, is_new] =
        variables_.try_emplace(file.lexically_normal(), fmt::format("module{}", variables_.size()));
    if (!is_new) return known->second;

    std::string body;
    std::string import;
    std::vector<std::string> exports;
    for (const std::string& line : split(read_file(file), '\n')) {
      if (!import.empty() || line.starts_with("import ")) {
        import += line;
        if (trim(line).ends_with(';')) body += resolved(std::exchange(import, {}), file.parent_path());
      } else if (line.starts_with("export ")) {
        const std::string declaration = line.substr(line.find(' ') + 1);
        exports.emplace_back(declared_name(declaration));
        body.append(declaration).append("\n");
      } else {
        body.append(line).append("\n");
      }
    }
    script_ += fmt::format("// {}\nconst {} = (() => {{\n{}return {{ {} }};\n}})();\n",
                           file.filename().string(), known->second, body, join(exports, ", "));
    return known->second;
  }

  const std::string& script() const { return script_; }

 private:
  std::string resolved(std::string_view import, const fs::path& folder) {
    const std::string variable = add(folder / text_between(import, '"', '"'));
    return fmt::format("const {{{}}} = {};\n", text_between(import, '{', '}'), variable);
  }

  std::map<fs::path, std::string> variables_;
  std::string script_;
};

}  // namespace

std::string bundle_script(const fs::path& entry) {
  ScriptBundle bundle;
  bundle.add(entry);
  return bundle.script();
}

std::string bundle_styles(const fs::path& entry) {
  std::string styles;
  for (const std::string& line : split(read_file(entry), '\n')) {
    const bool imports = line.starts_with("@import ");
    styles += imports ? bundle_styles(entry.parent_path() / text_between(line, '"', '"')) : line + '\n';
  }
  return styles;
}

}  // namespace cppbench::report
