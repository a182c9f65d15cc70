cmake_minimum_required(VERSION 3.22)
project(identity CXX)
include(CppBench)

set(CMAKE_CXX_STANDARD 17)
configure_file(generated.cpp.in generated.cpp COPYONLY)
set_source_files_properties(a/twin.cpp b/twin.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
include_directories(.)

add_library(shared SHARED a/twin.cpp)
add_executable(identity main.cpp b/twin.cpp "${PROJECT_BINARY_DIR}/generated.cpp")
target_link_libraries(identity PRIVATE shared)
cppbench_add(identity)
