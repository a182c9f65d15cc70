#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string_view>

namespace cppbench::symbols {

/// A debugging information entry, as a value. A missing one answers every question with nothing.
class Die {
 public:
  Die() = default;
  explicit Die(const Dwarf_Die& die) : die_(die) {}

  explicit operator bool() const { return die_.addr != nullptr; }
  /// Unique in a binary, and rising through a unit.
  const void* position() const { return die_.addr; }
  Dwarf_CU* unit() const { return die_.cu; }
  Dwarf_Die* raw() const { return &die_; }

  int tag() const { return *this ? dwarf_tag(&die_) : 0; }
  bool is_class() const {
    const int kind = tag();
    return kind == DW_TAG_structure_type || kind == DW_TAG_class_type || kind == DW_TAG_union_type;
  }

  bool has(unsigned attribute) const { return *this && dwarf_hasattr(&die_, attribute); }

  std::string_view text(unsigned attribute) const {
    Dwarf_Attribute value;
    const char* text = dwarf_formstring(find(attribute, value));
    return text ? text : "";
  }

  std::optional<Dwarf_Word> number(unsigned attribute) const {
    Dwarf_Attribute value;
    Dwarf_Word number = 0;
    return dwarf_formudata(find(attribute, value), &number) == 0 ? std::optional(number) : std::nullopt;
  }

  Die reference(unsigned attribute) const {
    Dwarf_Attribute value;
    Dwarf_Die target;
    return dwarf_formref_die(find(attribute, value), &target) ? Die(target) : Die();
  }

  Die first_child() const {
    Dwarf_Die child;
    return *this && dwarf_child(&die_, &child) == 0 ? Die(child) : Die();
  }

  Die next_sibling() const {
    Dwarf_Die sibling;
    return dwarf_siblingof(&die_, &sibling) == 0 ? Die(sibling) : Die();
  }

  /// The entry that this one is an instance or the definition of.
  Die origin() const {
    return reference(has(DW_AT_abstract_origin) ? DW_AT_abstract_origin : DW_AT_specification);
  }

  /// This entry or the nearest of its origins that has the attribute.
  Die holder_of(unsigned attribute) const {
    Die die = *this;
    for (int step = 0; die && step < kLongestOriginChain; ++step, die = die.origin()) {
      if (die.has(attribute)) return die;
    }
    return {};
  }

  /// The last of its origins, which sits in the scope that declares it.
  Die declaration() const {
    Die die = *this;
    for (int step = 0; step < kLongestOriginChain; ++step) {
      const Die next = die.origin();
      if (!next) break;
      die = next;
    }
    return die;
  }

  std::string_view name() const { return holder_of(DW_AT_name).text(DW_AT_name); }
  Die type() const { return holder_of(DW_AT_type).reference(DW_AT_type); }

 private:
  static constexpr int kLongestOriginChain = 16;

  Dwarf_Attribute* find(unsigned attribute, Dwarf_Attribute& value) const {
    return *this ? dwarf_attr(&die_, attribute, &value) : nullptr;
  }

  mutable Dwarf_Die die_{};  // libdw caches the abbreviation in it
};

}  // namespace cppbench::symbols
