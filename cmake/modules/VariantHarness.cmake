# Appends an adapter to each harness header that a variant's sources include. The harnesses are the rows of
# runtime/harness/harnesses.def.

# Writes, for each header, a stub that includes the header and then its adapter. The global properties
# _CPPBENCH_HARNESS_HEADERS and _CPPBENCH_HARNESS_SOURCES get the table's headers and own sources.
function(_cppbench_write_stubs stubs)
  get_filename_component(adapters "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../runtime/harness" ABSOLUTE)
  file(READ "${adapters}/harnesses.def" table)
  set(field "\"([^\"]*)\",[ \n]*")
  set(row_pattern "\nHARNESS\\([a-z0-9_]+, ${field}${field}${field}${field}")
  string(REGEX MATCHALL "${row_pattern}" rows "${table}")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "${row_pattern}" row "${row}")
    set(adapter "${adapters}/${CMAKE_MATCH_1}.h")
    set_property(GLOBAL APPEND PROPERTY _CPPBENCH_HARNESS_SOURCES ${CMAKE_MATCH_4})
    string(REPLACE " " ";" headers "${CMAKE_MATCH_3}")
    set_property(GLOBAL APPEND PROPERTY _CPPBENCH_HARNESS_HEADERS ${headers})
    foreach(header IN LISTS headers)
      file(
        CONFIGURE
        OUTPUT "${stubs}/${header}.d/${header}"
        CONTENT [[
#pragma GCC system_header
#include_next <@header@>
#include "@adapter@"
]]
        @ONLY)
    endforeach()
  endforeach()
endfunction()

# A harness's library defines the functions that its adapter replaces, so its sources must not see that.
function(_cppbench_spare_harness_sources target)
  get_property(own_sources GLOBAL PROPERTY _CPPBENCH_HARNESS_SOURCES)
  list(JOIN own_sources "|" names)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(NOT ";${sources};" MATCHES ";([^;<]*/)?(${names});")
    return()
  endif()
  set(folder "${CMAKE_MATCH_1}")
  get_target_property(base ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "[^/]+$" "" its_folder "${source}")
    if(its_folder STREQUAL folder)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}")
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS
                                                                                 CPPBENCH_HARNESS_ITSELF)
    endif()
  endforeach()
endfunction()

# Which harnesses a source can reach is known only from its whole command line, so a launcher decides.
function(_cppbench_offer_adapters target)
  set(stubs "${CMAKE_BINARY_DIR}/cppbench/harness")
  get_property(written GLOBAL PROPERTY _CPPBENCH_HARNESS_HEADERS SET)
  if(NOT written)
    _cppbench_write_stubs("${stubs}")
  endif()
  _cppbench_spare_harness_sources(${target})

  get_property(headers GLOBAL PROPERTY _CPPBENCH_HARNESS_HEADERS)
  list(JOIN headers " " headers)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(folders DIRECTORY "${directory}" DEFINITION CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  list(JOIN folders ":" folders)
  get_filename_component(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/offer-adapters.sh" ABSOLUTE)
  get_property(others TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER /bin/sh "${script}" "${stubs}" "${headers}"
                                         "${folders}:" ${others})
endfunction()
