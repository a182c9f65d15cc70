# The build that a user waits for before the first result. Much of a compiler's time goes to the libraries'
# headers and templates, so the sources are compiled as two units, one for each core of a small machine.

# The code whose time grows with a recording or a source tree.
set(hot_paths recording/ import/ symbols/ analysis/ project/copy/
              "report/timeline/(chrome|paraver|perfetto|track)")
list(JOIN hot_paths "|" hot_paths)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
set_source_files_properties(${sources} PROPERTIES HEADER_FILE_ONLY ON)
add_library(cppbench-units OBJECT)
target_link_libraries(cppbench-units PRIVATE cppbench_workflow CLI11::CLI11)
target_compile_options(cppbench-units PRIVATE -w)
target_sources(cppbench PRIVATE $<TARGET_OBJECTS:cppbench-units>)

# Adds a unit with the sources that `filter`, INCLUDE or EXCLUDE, leaves when it is applied to the hot paths.
function(add_unit name filter optimisation)
  list(FILTER sources ${filter} REGEX "^(${hot_paths})")
  list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" includes ${sources})
  # The build may lie among a project's sources, whose globs pass over no other folder.
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.cxx")
  file(CONFIGURE OUTPUT "${unit}" CONTENT "${includes}")
  set_source_files_properties("${unit}" PROPERTIES COMPILE_OPTIONS ${optimisation})
  target_sources(cppbench-units PRIVATE "${unit}")
endfunction()

# The linker keeps the first copy of a template's code, so the hot unit comes first.
add_unit(hot INCLUDE -O1)
# GCC is no faster at -O0, where it emits every function that a template has.
add_unit(rest EXCLUDE -Og)
