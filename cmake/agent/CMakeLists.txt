# Builds the agent with a user's cross toolchain. The helper configures this project on demand.

cmake_minimum_required(VERSION 3.22...4.1)

# Where the toolchain names only a C compiler, CMake finds the C++ compiler beside it.
project(CppBenchAgent LANGUAGES ${_CPPBENCH_FIRST_LANGUAGE} CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
foreach(step IN ITEMS COMPILER LINKER)
  list(PREPEND CMAKE_CXX_${step}_LAUNCHER "${CPPBENCH_HELPER}" build-step filter)
endforeach()
add_compile_options(-w -DCPPBENCH_EDITION_${_CPPBENCH_EDITION}) # another edition is compiled afresh

add_subdirectory(../../runtime/agent agent)
set_target_properties(cppbench-agent PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
