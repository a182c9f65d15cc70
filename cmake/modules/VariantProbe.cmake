# Compiles the probe and links it into a variant's executables.
#
# The probe is no library target: that would inherit the project's warnings, language level, definitions and
# LTO, and would need C++ to be enabled. Custom commands give it the project's compiler and nothing else.

# Sets `out` to the compiler with the flags that choose the executable's machine and system headers.
function(_cppbench_probe_compiler out executable)
  get_target_property(directory ${executable} BINARY_DIR)
  get_directory_property(language DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_LOADED)
  if(language)
    set(language CXX)
  else()
    set(language C)
  endif()
  foreach(fact IN ITEMS COMPILER COMPILER_ARG1 COMPILER_ID COMPILER_TARGET COMPILER_EXTERNAL_TOOLCHAIN
                        COMPILER_LAUNCHER STANDARD_INCLUDE_DIRECTORIES FLAGS)
    get_directory_property(its_${fact} DIRECTORY "${directory}" DEFINITION CMAKE_${language}_${fact})
  endforeach()

  separate_arguments(first_arguments UNIX_COMMAND "${its_COMPILER_ARG1}")
  set(command ${its_COMPILER_LAUNCHER} "${its_COMPILER}" ${first_arguments})
  if(its_COMPILER_TARGET AND NOT its_COMPILER_ID STREQUAL "GNU")
    list(APPEND command "--target=${its_COMPILER_TARGET}")
  endif()
  if(its_COMPILER_EXTERNAL_TOOLCHAIN AND NOT its_COMPILER_ID STREQUAL "GNU")
    list(APPEND command "--gcc-toolchain=${its_COMPILER_EXTERNAL_TOOLCHAIN}")
  endif()
  if(CMAKE_SYSROOT_COMPILE)
    list(APPEND command "--sysroot=${CMAKE_SYSROOT_COMPILE}")
  elseif(CMAKE_SYSROOT)
    list(APPEND command "--sysroot=${CMAKE_SYSROOT}")
  endif()
  foreach(folder IN LISTS its_STANDARD_INCLUDE_DIRECTORIES)
    list(APPEND command -isystem "${folder}")
  endforeach()

  get_property(options TARGET ${executable} PROPERTY COMPILE_OPTIONS)
  get_property(old_options TARGET ${executable} PROPERTY COMPILE_FLAGS)
  separate_arguments(flags UNIX_COMMAND "${its_FLAGS} ${old_options}")
  list(FILTER options EXCLUDE REGEX "[<>]")
  set(with_value "^(-target|--sysroot|-isysroot|-isystem|-gcc-toolchain|-B)$")
  string(CONCAT alone "^(-m(32|64|x32|thumb|arm|(arch|cpu|abi|fpu|float-abi|branch-protection)=.*)|-B.+"
                "|--(target|sysroot|gcc-toolchain|gcc-install-dir)=.*|-stdlib=.*|-nostdinc.*|-ffixed-.*"
                "|-f(no-)?emulated-tls|-fcf-protection.*|-D__ANDROID_API__=.*)$")
  set(previous "")
  foreach(flag IN LISTS flags options)
    if(flag MATCHES "${alone}" OR flag MATCHES "${with_value}" OR previous MATCHES "${with_value}")
      list(APPEND command "${flag}")
    endif()
    set(previous "${flag}")
  endforeach()
  set(${out} "${command}" PARENT_SCOPE)
endfunction()

# Compiles SOURCES, given as globs under runtime/, with FLAGS for the machine of `executable`, and links the
# objects into each target of INTO. With AS_ONE they make a single object.
function(_cppbench_link_runtime executable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "AS_ONE" "" "SOURCES;FLAGS;INTO")
  get_filename_component(runtime "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../runtime" ABSOLUTE)
  string(TOUPPER "CPPBENCH_${_CPPBENCH_VARIANT}" definition)
  _cppbench_probe_compiler(command ${executable})
  list(APPEND command -x c++ -std=c++17 -O2 -g -w -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-lto
       -fno-stack-protector -fasynchronous-unwind-tables -D${definition} "-I${runtime}" ${arg_FLAGS})
  list(APPEND command -fno-tree-slp-vectorize) # a hook's few stores are slower through a vector register

  string(SHA1 digest "${command}${arg_SOURCES}${_CPPBENCH_EDITION}")
  string(SUBSTRING ${digest} 0 8 digest)
  set(maker cppbench_runtime_${digest})
  if(NOT TARGET ${maker})
    _cppbench_add_runtime_target(${maker} "${runtime}" "${command}" ${arg_AS_ONE} ${arg_SOURCES})
  endif()
  get_target_property(objects ${maker} _CPPBENCH_OBJECTS)
  foreach(target IN LISTS arg_INTO)
    add_dependencies(${target} ${maker})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${objects})
    target_link_options(${target} PRIVATE ${objects}) # CMake drops an option that is given twice
  endforeach()
endfunction()

# Adds a target that compiles the globs that follow, and keeps its objects in the property _CPPBENCH_OBJECTS.
function(_cppbench_add_runtime_target name runtime command as_one)
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${runtime}")
  file(GLOB_RECURSE headers "${pattern}/probe/*.h" "${pattern}/format/*.h" "${pattern}/include/*.h"
       "${pattern}/harness/adapter.h")
  list(TRANSFORM ARGN PREPEND "${pattern}/" OUTPUT_VARIABLE globs)
  file(GLOB sources RELATIVE "${runtime}" ${globs})
  if(as_one)
    list(TRANSFORM sources PREPEND "${runtime}/" OUTPUT_VARIABLE included)
    list(POP_BACK included)
    list(GET sources -1 sources)
    foreach(source IN LISTS included)
      list(APPEND command -include "${source}")
      list(APPEND headers "${source}")
    endforeach()
  endif()

  file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/cppbench/${name}")
  set(objects "")
  foreach(source IN LISTS sources)
    string(MAKE_C_IDENTIFIER "${source}" stem)
    set(object "${CMAKE_BINARY_DIR}/cppbench/${name}/${stem}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND ${_CPPBENCH_COMPILE_LAUNCHER} ${command} -MD -MF "${object}.d" -o "${object}" -c
              "${runtime}/${source}"
      DEPENDS "${runtime}/${source}" ${headers}
      WORKING_DIRECTORY "${runtime}" # the same in every tree, so that a compiler cache has the object
      COMMENT "Building CppBench's ${source}"
      VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  add_custom_target(${name} DEPENDS ${objects} COMMENT "")
  set_property(TARGET ${name} PROPERTY _CPPBENCH_OBJECTS ${objects})
endfunction()

# Links the probe in around main(), and lets the project's shared libraries reach it.
function(_cppbench_link_probe executable)
  set(sources probe/common/*.cpp probe/cases/*.cpp)
  if(_CPPBENCH_VARIANT STREQUAL "instrumented")
    list(APPEND sources probe/hooks/*.cpp probe/trace/*.cpp)
  else()
    # Every first build pays for this, so it is kept short. Nobody profiles this code.
    _cppbench_link_runtime(${executable} SOURCES probe/heap/*.cpp AS_ONE FLAGS -fPIE -g0 INTO ${executable})
  endif()
  _cppbench_link_runtime(${executable} SOURCES ${sources} FLAGS -fPIE INTO ${executable})

  set(exports "${CMAKE_BINARY_DIR}/cppbench/exports.list")
  file(CONFIGURE OUTPUT "${exports}" CONTENT "{ cppbench_*; __cyg_profile_func_*; };\n")
  set(wrapped main exit _exit _Exit quick_exit pthread_create)
  list(TRANSFORM wrapped PREPEND "LINKER:--wrap=")
  # The heap pass finds unwind rules through their index, which GCC leaves out of a static program.
  target_link_options(${executable} PRIVATE -pthread ${wrapped} LINKER:--eh-frame-hdr
                      "SHELL:-Xlinker \"--dynamic-list=${exports}\"")
endfunction()
