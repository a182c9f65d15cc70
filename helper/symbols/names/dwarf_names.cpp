#include "symbols/names/dwarf_names.h"

#include <fmt/format.h>

#include "support/text.h"

namespace cppbench::symbols {
namespace {

// Keeps a damaged file, whose types may refer to themselves, from exhausting the stack.
constexpr int kDeepestType = 200;

class NestingGuard {
 public:
  explicit NestingGuard(int& depth) : depth_(++depth) {}
  ~NestingGuard() { --depth_; }
  bool too_deep() const { return depth_ > kDeepestType; }

 private:
  int& depth_;
};

struct BareType {
  Die type;
  std::string qualifiers;
};

/// Looks through typedefs, but for one that gives an unnamed class its name.
BareType bare_type(Die type) {
  bool is_const = false;
  bool is_volatile = false;
  for (int step = 0; step < kDeepestType; ++step, type = type.type()) {
    const int tag = type.tag();
    is_const |= tag == DW_TAG_const_type;
    is_volatile |= tag == DW_TAG_volatile_type;
    if (tag == DW_TAG_typedef) {
      const Die target = type.type();
      const bool can_be_named = target.is_class() || target.tag() == DW_TAG_enumeration_type;
      if (can_be_named && target.name().empty() && !target.has(DW_AT_signature) &&
          target.number(DW_AT_decl_file) == type.number(DW_AT_decl_file)) {
        break;
      }
    } else if (tag != DW_TAG_const_type && tag != DW_TAG_volatile_type && tag != DW_TAG_restrict_type) {
      break;
    }
  }
  if (type.has(DW_AT_signature)) type = type.reference(DW_AT_signature);
  return {type, std::string(is_const ? " const" : "") + (is_volatile ? " volatile" : "")};
}

/// The children with one of two tags, with packs expanded.
std::vector<Die> children_among(const Die& parent, int tag, int other_tag, int pack_tag) {
  std::vector<Die> found;
  for (Die child = parent.first_child(); child; child = child.next_sibling()) {
    if (child.tag() == tag || child.tag() == other_tag) found.push_back(child);
    if (child.tag() != pack_tag) continue;
    for (Die member = child.first_child(); member; member = member.next_sibling()) found.push_back(member);
  }
  return found;
}

std::vector<Die> template_parameters(const Die& entity) {
  std::vector<Die> found;
  for (Die child = entity.first_child(); child; child = child.next_sibling()) {
    const int tag = child.tag();
    if (tag == DW_TAG_GNU_template_parameter_pack) {
      for (Die member = child.first_child(); member; member = member.next_sibling()) found.push_back(member);
    } else if (tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
               tag == DW_TAG_GNU_template_template_param) {
      // GCC lists the parameters of a generic lambda twice.
      const auto is_repeat = [&](const Die& earlier) { return earlier.name() == child.name(); };
      if (!child.name().starts_with("auto:") || std::none_of(found.begin(), found.end(), is_repeat)) {
        found.push_back(child);
      }
    }
  }
  return found;
}

struct WrittenInstance {
  std::string_view stem;
  std::vector<std::string_view> arguments;
};

/// Splits "name<a, b<c, d>>" from its end, since the name may be an operator.
WrittenInstance split_instance(std::string_view name) {
  WrittenInstance instance;
  int depth = 0;
  std::size_t end = name.size() - 1;
  for (std::size_t at = name.size(); name.ends_with('>') && at-- > 0;) {
    if (name[at] == '>' || name[at] == ')') ++depth;
    if (name[at] == '<' || name[at] == '(') --depth;
    if (depth > 1 || (depth == 1 && name[at] != ',')) continue;
    instance.arguments.insert(instance.arguments.begin(), trim(name.substr(at + 1, end - at - 1)));
    end = at;
    if (depth > 0) continue;
    instance.stem = name.substr(0, at);
    return instance;
  }
  return {name};
}

/// Clang may list no member at all for a lambda, so any class that a function holds unnamed counts.
bool is_closure(const Die& type, const Die& scope) {
  if (!type.is_class()) return false;
  if (!type.name().empty()) return type.name().starts_with("<lambda");
  for (Die member = type.first_child(); member; member = member.next_sibling()) {
    if (member.name().starts_with("operator()") || member.name() == "<lambda>") return true;
  }
  return type.tag() == DW_TAG_class_type && (!scope || scope.tag() == DW_TAG_subprogram);
}

/// GCC's body of a coroutine takes only its frame, whose type is named after the coroutine's symbol.
std::string_view coroutine_frame_name(const Die& function) {
  if (!function.holder_of(DW_AT_artificial)) return "";
  const std::vector<Die> parameters = children_among(function.declaration(), DW_TAG_formal_parameter, 0, 0);
  const std::string_view name = parameters.size() == 1 ? parameters[0].type().type().name() : "";
  return name.ends_with(".Frame") ? name : "";
}

std::string array_bounds(const Die& array) {
  std::string bounds;
  for (Die range = array.first_child(); range; range = range.next_sibling()) {
    const auto highest = range.number(DW_AT_upper_bound);
    const auto count = highest ? *highest + 1 : range.number(DW_AT_count);
    bounds += count ? fmt::format("[{}]", *count) : "[]";
  }
  return bounds;
}

}  // namespace

bool mentions_lambda(std::string_view name) {
  const auto has = [&](std::string_view mark) { return name.find(mark) != std::string_view::npos; };
  return has("<lambda") || has("{lambda") || has("(lambda at ") || has("$_");
}

Spelling& Spelling::operator+=(const Spelling& other) {
  text += other.text;
  sites += other.sites;
  return *this;
}

Spelling DwarfNames::signature(const Die& function) {
  Spelling spelling = qualified_name(function);
  return spelling += parameters(function.declaration());
}

Die DwarfNames::source_function(const Die& function) {
  const std::string_view frame = coroutine_frame_name(function);
  if (frame.empty()) return function;
  const Die declaration = function.declaration();

  const auto [known, is_new] = coroutines_.try_emplace(function.position(), function);
  if (!is_new) return known->second;
  const Die scope = scope_of(declaration);
  for (Die other = (scope ? scope : info_.root_of(declaration)).first_child(); other;
       other = other.next_sibling()) {
    if (other.tag() != DW_TAG_subprogram || other.name() != declaration.name()) continue;
    if (frame.starts_with(other.text(DW_AT_linkage_name)) && coroutine_frame_name(other).empty()) {
      return known->second = other;
    }
  }
  return function;
}

Die DwarfNames::scope_of(const Die& entity) {
  const Die declaration = entity.declaration();
  const Die scope = info_.index_of(declaration).scope_of(declaration);
  return scope.has(DW_AT_signature) ? scope.reference(DW_AT_signature) : scope;
}

const Spelling& DwarfNames::qualified_name(const Die& entity) {
  const auto [entry, is_new] = qualified_names_.try_emplace(entity.position());
  Spelling& known = entry->second;
  const NestingGuard guard(depth_);
  if (!is_new || guard.too_deep()) return known;

  Spelling spelling;
  const Die scope = scope_of(entity);
  if (scope) spelling = qualified_name(scope);
  if (!spelling.text.empty()) spelling.text += "::";
  spelling += own_name(entity);
  if (entity.tag() != DW_TAG_subprogram && scope.tag() == DW_TAG_subprogram)
    spelling.sites += site_of(entity);
  return known = std::move(spelling);
}

Spelling DwarfNames::own_name(const Die& entity) {
  const std::string_view name = entity.name();
  if (entity.tag() == DW_TAG_namespace) return {std::string(name.empty() ? "(anonymous namespace)" : name)};
  if (entity.tag() == DW_TAG_subprogram) {
    if (name == "<lambda>" || name == "~<lambda>") return {name[0] == '~' ? "~{lambda}" : "{lambda}"};
    return instance_name(entity, name);
  }
  const bool is_lambda = is_closure(entity, scope_of(entity));
  if (!is_lambda && !name.empty()) return instance_name(entity, name);
  const auto line = entity.number(DW_AT_decl_line);
  return {fmt::format("{{{}{}}}", is_lambda ? "lambda" : "unnamed", line ? fmt::format("@{}", *line) : ""),
          site_of(entity)};
}

/// The written name has every argument, but its lambdas cannot be told apart. The parameter entries can
/// be, but GCC leaves out those that the template's first declaration did not name.
Spelling DwarfNames::instance_name(const Die& entity, std::string_view name) {
  if (!mentions_lambda(name)) return {std::string(name)};
  std::vector<Die> parameters = template_parameters(entity.declaration());
  if (parameters.empty()) parameters = template_parameters(entity);
  const WrittenInstance written = split_instance(name);

  std::vector<Spelling> lambdas;
  for (const Die& parameter : parameters) {
    if (parameter.tag() != DW_TAG_template_type_parameter) continue;
    if (Spelling type = type_name(parameter.type()); mentions_lambda(type.text))
      lambdas.push_back(std::move(type));
  }
  const std::size_t needed =
      std::count_if(written.arguments.begin(), written.arguments.end(), mentions_lambda);
  if (needed == 0 || needed != lambdas.size()) {
    Spelling spelling{std::string(name), sites_inside(entity)};
    for (const Spelling& lambda : lambdas) spelling.sites += lambda.sites;
    return spelling;
  }
  Spelling spelling{std::string(written.stem) + '<'};
  auto lambda = lambdas.begin();
  for (const std::string_view& argument : written.arguments) {
    if (&argument != written.arguments.data()) spelling.text += ", ";
    spelling += mentions_lambda(argument) ? *lambda++ : Spelling{std::string(argument)};
  }
  spelling.text += '>';
  return spelling;
}

/// A class such as std::tuple shows its lambdas only in its bases and members.
std::string DwarfNames::sites_inside(const Die& type) {
  for (const Die& part : children_among(type, DW_TAG_inheritance, DW_TAG_member, 0)) {
    if (std::string sites = type_name(part.type()).sites; !sites.empty()) return sites;
  }
  return "";
}

std::string DwarfNames::site_of(const Die& type) {
  const auto line = type.number(DW_AT_decl_line);
  const auto column = type.number(DW_AT_decl_column);
  // The lambdas of one macro expansion share a line and a column.
  int later_twins = 0;
  for (Die other = type.next_sibling(); other; other = other.next_sibling()) {
    if (!other.is_class()) continue;
    if (other.number(DW_AT_decl_line) != line || other.number(DW_AT_decl_column) != column) break;
    ++later_twins;
  }
  return fingerprint(fmt::format("{}:{}:{}:{}", paths_.of(info_.file_of(type, DW_AT_decl_file)).identity,
                                 line.value_or(0), column.value_or(0), later_twins));
}

Spelling DwarfNames::type_name(const Die& qualified_type, const std::string& declarator) {
  const NestingGuard guard(depth_);
  const auto [type, qualifiers] = bare_type(qualified_type);
  if (!type || guard.too_deep()) return {"void" + qualifiers + declarator};
  const std::string nested = declarator.empty() ? " " : " (" + std::string(trim(declarator)) + ")";
  switch (type.tag()) {
    case DW_TAG_pointer_type:
      return type_name(type.type(), "*" + qualifiers + declarator);
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: {
      // A reference to a typedef of a reference collapses.
      const bool collapses = declarator.starts_with('&');
      const bool is_rvalue = type.tag() == DW_TAG_rvalue_reference_type;
      if (collapses && (is_rvalue || !declarator.starts_with("&&")))
        return type_name(type.type(), declarator);
      return type_name(type.type(), collapses ? declarator.substr(1) : (is_rvalue ? "&&" : "&") + declarator);
    }
    case DW_TAG_ptr_to_member_type:
      return type_name(type.type(), " " + type_name(type.reference(DW_AT_containing_type)).text + "::*" +
                                        qualifiers + declarator);
    case DW_TAG_array_type: {
      const std::string own = bare_type(type.type()).qualifiers.empty() ? qualifiers : "";
      return type_name(type.type(), own + nested + (declarator.empty() ? "" : " ") + array_bounds(type));
    }
    case DW_TAG_subroutine_type: {
      const Spelling list = parameters(type);
      return type_name(type.type(), nested + list.text) += Spelling{"", list.sites};
    }
    default:
      return Spelling(qualified_name(type)) += Spelling{qualifiers + declarator};
  }
}

Spelling DwarfNames::parameters(const Die& function) {
  Spelling list{"("};
  std::string qualifiers;
  const std::vector<Die> all = children_among(
      function, DW_TAG_formal_parameter, DW_TAG_unspecified_parameters, DW_TAG_GNU_formal_parameter_pack);
  for (const Die& parameter : all) {
    if (parameter.holder_of(DW_AT_artificial)) {
      if (&parameter == all.data())
        qualifiers = bare_type(bare_type(parameter.type()).type.type()).qualifiers;
      continue;
    }
    if (list.text.size() > 1) list.text += ", ";
    const bool is_ellipsis = parameter.tag() == DW_TAG_unspecified_parameters;
    list += is_ellipsis ? Spelling{"..."} : type_name(bare_type(parameter.type()).type);
  }
  list.text += ')' + qualifiers;
  if (function.has(DW_AT_reference)) list.text += " &";
  if (function.has(DW_AT_rvalue_reference)) list.text += " &&";
  return list;
}

}  // namespace cppbench::symbols
