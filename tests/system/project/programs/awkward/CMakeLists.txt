cmake_minimum_required(VERSION 3.22)
project(awkward C CXX)
include(CppBench)

cppbench_add(app)
cppbench_add(app NAME partly EXCLUDE_TARGETS awkward::shared EXCLUDE_PATHS vendor)

set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions -Wall -Wextra -Wpedantic -Wold-style-cast -Wshadow -Werror")
string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--no-undefined")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/bin$<0:>") # no folder per configuration
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_SOURCE_DIR}/bin>")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY_RELEASE "${PROJECT_SOURCE_DIR}/dist")

add_executable(generator generator.c)
add_custom_command(OUTPUT generated.cpp COMMAND generator > generated.cpp DEPENDS generator
                   COMMENT "Generating")

add_executable(app app.cpp vendor/vendored.cpp generated.cpp)
set_target_properties(app PROPERTIES UNITY_BUILD ON INTERPROCEDURAL_OPTIMIZATION ON)
target_precompile_headers(app PRIVATE <cstdio>)
target_link_libraries(app PRIVATE awkward::shared $<$<BOOL:ON>:archive> ${CMAKE_DL_LIBS})
target_link_options(app PRIVATE -s)
add_custom_command(
  TARGET app POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:app> "${PROJECT_SOURCE_DIR}/dist"
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/bin/app" "${PROJECT_SOURCE_DIR}/dist/named"
  COMMAND sh -c "cat $<TARGET_FILE:app> > ${PROJECT_SOURCE_DIR}/dist/piped"
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/bin/beside.txt" $<TARGET_FILE_DIR:app>/copied.txt
  COMMAND "${CMAKE_STRIP}" $<TARGET_FILE:app>
  COMMENT "Deploying"
  VERBATIM)

add_subdirectory(libraries)
