# The helper injects this file into a variant's configure through CMAKE_PROJECT_INCLUDE, with these variables:
#
#   _CPPBENCH_VARIANT          timed or instrumented
#   _CPPBENCH_EXECUTABLES      the targets that get the probe, and
#   _CPPBENCH_BENCHMARKS       the benchmarks whose targets do
#   _CPPBENCH_CONFIGURATION    the one that will be built
#   _CPPBENCH_EXCLUDE_TARGETS  targets, and
#   _CPPBENCH_EXCLUDE_PATHS    source paths, that get no hooks
#   _CPPBENCH_EDITION          changes with the content of CppBench's own files
#   _CPPBENCH_ROOT             the mirror: the variant has the user's /a/b as <root>/a/b
#   _CPPBENCH_USER_INCLUDE     the user's own CMAKE_PROJECT_INCLUDE

foreach(_cppbench_file IN LISTS _CPPBENCH_USER_INCLUDE)
  include("${_cppbench_file}")
endforeach()
if(COMMAND _cppbench_wire_last)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)
include("${CMAKE_CURRENT_LIST_DIR}/VariantOutputs.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VariantBuildSteps.cmake")

# Queues the wiring behind the calls that the project has deferred. The wiring is loaded that late because a
# baseline may bring another version of our modules.
function(_cppbench_wire_last)
  set(file "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/VariantWiring.cmake")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL include [==[${file}]==])")
endfunction()
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _cppbench_wire_last)
cmake_policy(POP)

# The body of our add_custom_command, whose arguments it takes from the function that it is expanded in.
macro(_cppbench_add_custom_command)
  if(POLICY CMP0175)
    cmake_policy(SET CMP0175 OLD) # a dependency may be laxer than the top project
  endif()
  set(count ARGC) # named indirectly, or it would be the macro's own
  math(EXPR last_word "${${count}} - 1")
  foreach(index RANGE ${last_word})
    set(word_${index} "${ARGV${index}}")
  endforeach()
  _cppbench_adapt_custom_command(arguments ${last_word})
  cmake_language(EVAL CODE "__add_custom_command(${arguments})")
endmacro()

if(NOT COMMAND _add_custom_command)
  # CMake offers no way to read or change custom commands later. This is defined under the project's
  # policies, because they govern the command that it stands in for.
  function(add_custom_command)
    _cppbench_add_custom_command()
  endfunction()
endif()

# Defining a command moves the old one to the name with one more underscore. So CMake's own is now
# __add_custom_command, where it is safe from a project that overrides the command too, before us or after.
function(_add_custom_command)
  _cppbench_add_custom_command()
endfunction()
