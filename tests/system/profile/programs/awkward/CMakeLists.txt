cmake_minimum_required(VERSION 3.22)
project(awkward C CXX ASM)
include(CppBench)

# The first argument chooses what each program does.
add_executable(processes processes.c)
target_link_libraries(processes PRIVATE pthread)
add_executable(languages languages.cpp)
target_compile_features(languages PRIVATE cxx_std_20)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_sources(languages PRIVATE label.s)
endif()
cppbench_add(processes)
cppbench_add(languages)
