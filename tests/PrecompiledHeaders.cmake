# Most of the time that a source takes to compile goes to the libraries' headers. A missing #include goes
# unnoticed with these, and the preset `test` finds it.

set(common algorithm array chrono filesystem functional map memory optional random ranges set span string
           thread unordered_map unordered_set variant vector fmt/format.h nlohmann/json.hpp)
list(TRANSFORM common REPLACE ".+" "<\\0>")

# The stages wait for this target alone, and not for one another.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(common_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
  set_property(TARGET common_headers APPEND
               PROPERTY ${property} "$<TARGET_PROPERTY:cppbench_support,INTERFACE_${property}>")
endforeach()
target_precompile_headers(common_headers PRIVATE ${common})

get_property(stages DIRECTORY ../helper PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER stages INCLUDE REGEX "^cppbench_")
foreach(stage IN LISTS stages)
  target_precompile_headers(${stage} REUSE_FROM common_headers)
endforeach()
target_precompile_headers(cppbench PRIVATE ${common} <CLI/CLI.hpp>)
target_precompile_headers(unit_tests PRIVATE ${common} <gmock/gmock.h>)
