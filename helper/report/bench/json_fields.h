#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <type_traits>
#include <vector>

#include "analysis/bench/result.h"
#include "support/error.h"
#include "support/json.h"
#include "support/stage_times.h"

/// A struct's members are listed once, in an overload of `list_fields`, and that list both writes and reads
/// them. An enum has an overload of `enum_names`.
namespace cppbench::report::fields {

template <typename T>
constexpr bool kIsOptional = false;
template <typename T>
constexpr bool kIsOptional<std::optional<T>> = true;
template <typename T>
constexpr bool kIsVector = false;
template <typename T>
constexpr bool kIsVector<std::vector<T>> = true;
template <typename T>
constexpr bool kIsScalar = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

/// Brings this namespace's later overloads of `enum_names` into reach.
struct Names {};

/// Visits the members of one JSON object, in one direction.
class Fields {
 public:
  template <typename T>
  static Json write(const T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      return json_number(value);
    } else if constexpr (kIsScalar<T>) {
      return value;
    } else if constexpr (std::is_same_v<T, Warning>) {
      return value.text;
    } else if constexpr (std::is_enum_v<T>) {
      return enum_names(Names{}, value).at(static_cast<std::size_t>(value));
    } else if constexpr (kIsOptional<T>) {
      return value ? write(*value) : Json();
    } else if constexpr (kIsVector<T>) {
      Json array = Json::array();
      for (const typename T::value_type& item : value) array.push_back(write(item));
      return array;
    } else {
      Json object = Json::object();
      Fields fields(&object, nullptr, "");
      list_fields(fields, const_cast<T&>(value));  // writing changes nothing
      return object;
    }
  }

  /// Fails with the path of a member that is missing or of another type.
  template <typename T>
  static void read(const Json& json, const std::string& path, T& value) {
    if constexpr (kIsScalar<T>) {
      expect(std::is_same_v<T, bool>   ? json.is_boolean()
             : std::is_arithmetic_v<T> ? json.is_number()
                                       : json.is_string(),
             json, path);
      json.get_to(value);
    } else if constexpr (std::is_same_v<T, Warning>) {
      read(json, path, value.text);
    } else if constexpr (std::is_enum_v<T>) {
      const auto names = enum_names(Names{}, value);
      const auto found =
          std::find(names.begin(), names.end(), json.is_string() ? json.get<std::string>() : "");
      expect(found != names.end(), json, path);
      value = static_cast<T>(found - names.begin());
    } else if constexpr (kIsOptional<T>) {
      if (!json.is_null()) read(json, path, value.emplace());
    } else if constexpr (kIsVector<T>) {
      expect(json.is_array(), json, path);
      value.clear();
      for (const Json& element : json) {
        typename T::value_type item{};
        read(element, path, item);
        value.push_back(std::move(item));
      }
    } else {
      expect(json.is_object(), json, path);
      Fields fields(nullptr, &json, path);
      list_fields(fields, value);
    }
  }

  /// For a member that files of an earlier release lack. It then keeps its value.
  template <typename T>
  void if_present(const char* name, T& member) {
    if (written_ != nullptr || read_->contains(name)) (*this)(name, member);
  }

  bool is_reading() const { return read_ != nullptr; }

  /// For an object whose members are listed by `list`, and not by a struct.
  template <typename List>
  void object(const char* name, List list) {
    if (written_ != nullptr) {
      Json& members = (*written_)[name];
      if (members.is_null()) members = Json::object();
      Fields inner(&members, nullptr, "");
      return list(inner);
    }
    if (!read_->contains(name)) fail("{}/{} is missing", path_, name);
    Fields inner(nullptr, &read_->at(name), path_ + "/" + name);
    list(inner);
  }

  template <typename T>
  void operator()(const char* name, T& member) {
    if (written_ != nullptr) {
      (*written_)[name] = write(member);
    } else if (const auto found = read_->find(name); found != read_->end()) {
      read(*found, path_ + "/" + name, member);
    } else if (!kIsOptional<T>) {
      fail("{}/{} is missing", path_, name);
    }
  }

 private:
  Fields(Json* written, const Json* read, std::string path)
      : written_(written), read_(read), path_(std::move(path)) {}

  static void expect(bool as_expected, const Json& json, const std::string& path) {
    if (!as_expected)
      fail("{} cannot be {}", path, json.is_primitive() ? dump_json(json) : "a list or an object");
  }

  Json* written_;
  const Json* read_;
  std::string path_;
};

void list_fields(Fields& field, project::BuildFacts& build);
void list_fields(Fields& field, device::Machine& machine);
void list_fields(Fields& field, StageTime& stage);
void list_fields(Fields& field, analysis::GateResult& gate);

}  // namespace cppbench::report::fields
