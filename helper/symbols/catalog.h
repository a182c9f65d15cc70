#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/module.h"
#include "symbols/names/function_namer.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

/// What is known of one address. Each part is worked out once, when it is first needed.
struct Location {
  Module* module = nullptr;   // null for a frame that has only a name
  std::uint64_t address = 0;  // the module's own; for a return address, the last byte of the call
  const Symbol* symbol = nullptr;
  bool starts_thread = false;  // nothing that matters lies above this frame
  std::optional<const FrameRule*> rule;
  std::optional<const Symbol*> direct_callee;
  std::vector<FunctionId> functions;
};

/// The modules, locations and functions of one profile.
class Catalog {
 public:
  explicit Catalog(BinarySearch search);

  const BinarySearch& search() const { return search_; }
  ModuleSources& sources() { return sources_; }
  FunctionNamer& namer() { return namer_; }

  Module& module(const std::string& path, const std::string& build_id);
  std::deque<Module>& modules() { return modules_; }

  LocationId location_in(Module& module, std::uint64_t address);
  LocationId location_named(FunctionId function);
  const std::deque<Location>& locations() const { return locations_; }
  Location& operator[](LocationId id) { return locations_[id]; }

  std::span<const FunctionId> functions_at(LocationId id);
  const FrameRule* frame_rule(LocationId id);

 private:
  using Place = std::pair<const Module*, std::uint64_t>;
  struct PlaceHash {
    std::size_t operator()(const Place& place) const {
      return reinterpret_cast<std::uintptr_t>(place.first) * 31 + place.second;
    }
  };

  BinarySearch search_;
  ModuleSources sources_{search_};
  FunctionNamer namer_{search_.source_roots};
  std::deque<Module> modules_;
  std::map<std::pair<std::string, std::string>, Module*> modules_by_name_;
  std::deque<Location> locations_;
  std::unordered_map<Place, LocationId, PlaceHash> by_place_;
};

}  // namespace cppbench::symbols
