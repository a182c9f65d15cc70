# Writes what the helper needs to know to <build>/cppbench/manifest.
#
# A file is a run of records: a key, the ASCII unit separator, a value, the ASCII record separator. JSON will
# not do, because nothing can escape the result of a generator expression.

include("${CMAKE_CURRENT_LIST_DIR}/Variables.cmake")

# Appends one record to the variable `out`.
function(_cppbench_append_record out key value)
  string(ASCII 31 unit_separator)
  string(ASCII 30 record_separator)
  # file(GENERATE) drops a carriage return that ends a line, so each gets a unit separator behind it.
  string(REPLACE "\r" "\r${unit_separator}" value "${value}")
  set(${out} "${${out}}${key}${unit_separator}${value}${record_separator}" PARENT_SCOPE)
endfunction()

# Sets `out` to whether the name is, or may yet become, a target that the project builds.
function(_cppbench_may_be_built out name)
  set(${out} TRUE PARENT_SCOPE)
  if(TARGET "${name}")
    get_target_property(imported "${name}" IMPORTED)
    if(imported)
      set(${out} FALSE PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Appends a keyword's value in the form that file(GENERATE) takes.
function(_cppbench_append_argument out keyword value)
  set(text "${${out}}")
  if(keyword MATCHES "^(COMPARE|EXCLUDE_TARGETS)$")
    set(value "$<TARGET_PROPERTY:${value},NAME>") # resolves an alias
  elseif(keyword MATCHES "^(SETUP|LOAD|LAUNCHER)$" AND "${arg_${keyword}}" STREQUAL "" AND TARGET "${value}")
    set(value "$<TARGET_FILE:${value}>")
  elseif(NOT value MATCHES "\\$<.*>")
    string(REPLACE "$<" "$<1:$><" value "${value}") # or a later value's ">" would close it
  endif()

  # These stay unevaluated: each variant has its own copy of the target, and the helper knows where.
  string(REGEX MATCHALL "\\$<TARGET_FILE(_DIR)?:[A-Za-z0-9_.:+-]+>" references "${value}")
  foreach(reference IN LISTS references)
    string(REGEX MATCH "^\\$<([A-Z_]+):(.*)>$" reference "${reference}")
    set(real_name "$<TARGET_PROPERTY:${CMAKE_MATCH_2},NAME>")
    _cppbench_may_be_built(built "${CMAKE_MATCH_2}")
    if(built)
      string(REPLACE "${reference}" "$<1:$><${CMAKE_MATCH_1}:${real_name}$<ANGLE-R>" value "${value}")
      _cppbench_append_record(text uses "${real_name}")
    endif()
  endforeach()
  _cppbench_append_record(text ${keyword} "${value}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Writes one benchmark's file, once for each configuration of a multi-config generator.
function(_cppbench_write_benchmark name target records)
  _cppbench_append_record(records target "$<TARGET_PROPERTY:${target},NAME>")
  _cppbench_append_record(records directory "${CMAKE_CURRENT_SOURCE_DIR}")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(folder "${CMAKE_BINARY_DIR}/cppbench/manifest/$<${multi_config}:$<CONFIG>/>")
  file(GENERATE OUTPUT "${folder}${name}.benchmark" CONTENT "${records}")
endfunction()

# Appends the facts about the toolchain that are not in the cache.
function(_cppbench_append_toolchain out)
  set(text "${${out}}")
  foreach(
    variable IN
    ITEMS CMAKE_CROSSCOMPILING CMAKE_CROSSCOMPILING_EMULATOR CMAKE_SYSTEM_NAME CMAKE_SYSTEM_VERSION
          CMAKE_SYSTEM_PROCESSOR CMAKE_SYSROOT CMAKE_STRIP CMAKE_LIBRARY_ARCHITECTURE
          CMAKE_ANDROID_ARCH_ABI CMAKE_ANDROID_NDK CMAKE_ANDROID_STL_TYPE
          ANDROID ANDROID_ABI ANDROID_NDK ANDROID_PLATFORM_LEVEL ANDROID_STL ANDROID_TOOLCHAIN_NAME)
    _cppbench_append_record(text ${variable} "${${variable}}")
  endforeach()

  # A language may be enabled in a subdirectory only, and the File API then knows nothing of its compiler.
  _cppbench_directories(directories "${CMAKE_SOURCE_DIR}")
  foreach(language IN ITEMS C CXX)
    foreach(directory IN LISTS directories)
      get_directory_property(id DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_ID)
      get_directory_property(version DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_VERSION)
      if(NOT id STREQUAL "")
        _cppbench_append_record(text ${language}_compiler "${id} ${version}")
        break()
      endif()
    endforeach()
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends a digest of each declaration to FetchContent. A baseline shares a download only if it declares the
# same.
function(_cppbench_append_downloads out)
  set(text "${${out}}")
  get_property(variables DIRECTORY PROPERTY CACHE_VARIABLES)
  list(FILTER variables INCLUDE REGEX "^FETCHCONTENT_SOURCE_DIR_")
  foreach(variable IN LISTS variables)
    string(REPLACE "FETCHCONTENT_SOURCE_DIR_" "" name "${variable}")
    string(TOLOWER "${name}" name)
    get_property(details GLOBAL PROPERTY _FetchContent_${name}_savedDetails)
    string(REPLACE "${FETCHCONTENT_BASE_DIR}" "" details "${details}")
    string(REPLACE "${CMAKE_BINARY_DIR}" "" details "${details}")
    string(REPLACE "${CMAKE_SOURCE_DIR}/" "<source>" details "${details}")
    string(REPLACE "${_CPPBENCH_ROOT}/" "/" details "${details}")
    # An archive or a patch among the sources may differ between revisions.
    string(REGEX MATCHALL "<source>[^]; \"]+" files "${details}")
    foreach(file IN LISTS files)
      string(REPLACE "<source>" "${CMAKE_SOURCE_DIR}/" file "${file}")
      if(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
        file(SHA1 "${file}" digest)
        string(APPEND details ${digest})
      endif()
    endforeach()
    string(SHA1 digest "${details}")
    _cppbench_append_record(text "${variable}" ${digest})
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends the executables, and the libraries that a program may load without linking them.
function(_cppbench_append_targets out)
  set(text "${${out}}")
  _cppbench_compiled_targets(targets)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    set(record "") # appending to the whole text in a function would copy it for each target
    if(type STREQUAL "EXECUTABLE")
      _cppbench_append_record(record executable ${target})
    elseif(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      _cppbench_is_in_all(is_in_all ${target})
      if(is_in_all)
        _cppbench_append_record(record plugin ${target})
      endif()
    endif()
    string(APPEND text "${record}")
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends the topmost folders that the project adds from outside its source and build trees.
function(_cppbench_append_outside_sources out)
  set(text "${${out}}")
  set(last "${CMAKE_SOURCE_DIR}")
  _cppbench_directories(directories "${CMAKE_SOURCE_DIR}")
  foreach(directory IN LISTS directories)
    cmake_path(IS_PREFIX CMAKE_SOURCE_DIR "${directory}" is_in_sources)
    cmake_path(IS_PREFIX last "${directory}" is_in_last)
    if(NOT is_in_sources AND NOT is_in_last)
      _cppbench_append_record(text "source folder" "${directory}")
      set(last "${directory}")
    endif()
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Writes the file that lists the benchmarks, with the given records besides.
function(_cppbench_write_project records)
  _cppbench_append_record(records format 1)
  _cppbench_append_toolchain(records)
  _cppbench_append_downloads(records)
  _cppbench_append_outside_sources(records)
  _cppbench_append_targets(records)
  _cppbench_append_variables(records)

  get_property(names GLOBAL PROPERTY _CPPBENCH_NAMES)
  foreach(name IN LISTS names)
    _cppbench_append_record(records benchmark "${name}")
  endforeach()

  set(path "${CMAKE_BINARY_DIR}/cppbench/manifest/project")
  file(WRITE "${path}.partial" "${records}")
  file(RENAME "${path}.partial" "${path}")
endfunction()
