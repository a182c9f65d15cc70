cmake_minimum_required(VERSION 3.22...4.1)

# Under add_subdirectory, FetchContent or CPM we only make `include(CppBench)` work. No language is
# enabled and nothing joins the user's `all`: the helper gets a host build of its own on demand.
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include("${CMAKE_CURRENT_LIST_DIR}/cmake/modules/Subproject.cmake")
  return()
endif()

project(CppBench VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Benchmarks and profiles for CMake projects")

option(BUILD_TESTING "Build CppBench's own tests" ON)
option(CPPBENCH_WERROR "Treat warnings in CppBench's own source as errors" ${BUILD_TESTING})
option(CPPBENCH_BOOTSTRAP "Build the helper in the least time, as a project does on demand" OFF)
option(CPPBENCH_SANITIZE "Build the helper with ASan and UBSan, and add the fuzzers; needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Designated initializers leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CPPBENCH_WERROR}>:-Werror>)

# The build tree has the layout of an installation, so the helper finds its files one way.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/cppbench")
foreach(folder IN ITEMS cmake runtime templates)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/cppbench/${folder}"
       SYMBOLIC)
endforeach()

add_subdirectory(runtime/agent)
set_target_properties(
  cppbench-agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/libexec/cppbench>")

if(CPPBENCH_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
add_subdirectory(helper)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
