# Part of the helper's build, and a project of its own under the toolchain of a device.
cmake_minimum_required(VERSION 3.22...4.1)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(CppBenchAgent LANGUAGES CXX)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cppbench-agent ${sources})
set_target_properties(cppbench-agent PROPERTIES CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
# One source compiles in a fraction of the time, and a user's first run waits for it.
set_target_properties(cppbench-agent PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(cppbench-agent PRIVATE .. "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(cppbench-agent PRIVATE -fexceptions)
# The machine that it is sent to may have an older C library than the toolchain, or another. The NDK's C++
# library is chosen with ANDROID_STL.
if(NOT ANDROID)
  include(CheckLinkerFlag)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE EXECUTABLE)
  check_linker_flag(CXX -static CPPBENCH_LINKS_STATICALLY)
  if(CPPBENCH_LINKS_STATICALLY)
    target_link_options(cppbench-agent PRIVATE -static)
  elseif(CMAKE_CROSSCOMPILING)
    target_link_options(cppbench-agent PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()
# Some devices have pages of 16 KiB, which NDKs before r28 do not link for.
if(ANDROID)
  target_link_options(cppbench-agent PRIVATE LINKER:-z,max-page-size=16384)
endif()

# The names of the system calls come from the target's own headers. This "object" is their list of macros.
add_library(cppbench-system-call-macros OBJECT trace/system_call_macros.cxx)
target_compile_options(cppbench-system-call-macros PRIVATE -E -dM -Wno-unused-command-line-argument)
set_target_properties(cppbench-system-call-macros PROPERTIES UNITY_BUILD OFF CXX_COMPILER_LAUNCHER ""
                                                             EXPORT_COMPILE_COMMANDS OFF)
add_custom_command(
  OUTPUT system_call_names.inc
  COMMAND "${CMAKE_COMMAND}" "-DMACROS=$<TARGET_OBJECTS:cppbench-system-call-macros>"
          -DOUTPUT=system_call_names.inc -P "${CMAKE_CURRENT_SOURCE_DIR}/trace/SystemCallNames.cmake"
  DEPENDS cppbench-system-call-macros "$<TARGET_OBJECTS:cppbench-system-call-macros>"
          trace/SystemCallNames.cmake
  COMMENT "Listing the system calls"
  VERBATIM)
target_sources(cppbench-agent PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/system_call_names.inc")
