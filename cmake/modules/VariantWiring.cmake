# Turns the project's targets into a variant, once all of them have been declared.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)

include("${CMAKE_CURRENT_LIST_DIR}/Manifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ProjectTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VariantHarness.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VariantProbe.cmake")

# Adds -O2 where the configuration's flags do not optimise, as when the project insists on Debug.
function(_cppbench_optimise target language)
  get_target_property(directory ${target} BINARY_DIR)
  get_directory_property(config DIRECTORY "${directory}" DEFINITION CMAKE_BUILD_TYPE)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(config "${_CPPBENCH_CONFIGURATION}")
  endif()
  string(TOUPPER "${config}" config)
  get_directory_property(general DIRECTORY "${directory}" DEFINITION CMAKE_${language}_FLAGS)
  get_directory_property(specific DIRECTORY "${directory}" DEFINITION CMAKE_${language}_FLAGS_${config})
  if(NOT " ${general} ${specific} " MATCHES ".* -O([0-9a-z]*) " OR CMAKE_MATCH_1 MATCHES "^[0g]$")
    target_compile_options(${target} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:-O2>")
  endif()
endfunction()

# Gives a target the flags that every variant has.
function(_cppbench_set_variant_flags target)
  # Warnings are the business of the user's own build, and other flags bring out other warnings.
  set(flags -g -w)
  if(NOT CMAKE_SOURCE_DIR STREQUAL _CPPBENCH_USER_SOURCE)
    # Longer __FILE__ strings would shift the baseline's data.
    list(APPEND flags "-fmacro-prefix-map=${CMAKE_SOURCE_DIR}=${_CPPBENCH_USER_SOURCE}")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  string(TOUPPER "CPPBENCH_${_CPPBENCH_VARIANT}" definition)
  target_compile_definitions(${target} PRIVATE ${definition})
  target_link_options(${target} PRIVATE "LINKER:--build-id=sha1")
  _cppbench_offer_header(${target})

  foreach(language IN ITEMS C CXX)
    _cppbench_optimise(${target} ${language})
    # Of two functions with the same code, one would get the time and the calls of both.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:${language},GNU>:-fno-ipa-icf>")
    foreach(linter IN ITEMS CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
      set_property(TARGET ${target} PROPERTY ${language}_${linter})
    endforeach()
  endforeach()
endfunction()

# Flags come from too many places to be edited here, so they are filtered on their way to the compiler.
function(_cppbench_filter_flags target)
  get_filename_component(filter "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/filter-flags.sh" ABSOLUTE)
  foreach(launcher IN ITEMS C_COMPILER C_LINKER CXX_COMPILER CXX_LINKER)
    get_property(others TARGET ${target} PROPERTY ${launcher}_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${launcher}_LAUNCHER /bin/sh "${filter}" ${others})
  endforeach()
endfunction()

# Sets `out` to the targets that get hooks for an executable: itself, what it links, and whatever it may load.
function(_cppbench_hooked_targets out executable)
  set(roots ${executable})
  foreach(target IN LISTS ARGN)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
      list(APPEND roots ${target})
    endif()
  endforeach()
  _cppbench_linked_targets(hooked ${roots})
  list(REMOVE_ITEM hooked ${_CPPBENCH_EXCLUDE_TARGETS})
  set(${out} "${hooked}" PARENT_SCOPE)
endfunction()

# Does it all.
function(_cppbench_wire_variant)
  _cppbench_compiled_targets(targets)
  foreach(target IN LISTS targets)
    _cppbench_confine_outputs(${target})
    _cppbench_set_variant_flags(${target})
  endforeach()

  foreach(executable IN LISTS _CPPBENCH_EXECUTABLES)
    if(NOT executable IN_LIST targets)
      continue() # a baseline may not have it yet
    endif()
    _cppbench_link_probe(${executable})
    if(_CPPBENCH_VARIANT STREQUAL "instrumented")
      _cppbench_hooked_targets(hooked ${executable} ${targets})
      _cppbench_instrument(${executable} ${hooked})
    endif()
  endforeach()

  foreach(target IN LISTS targets)
    _cppbench_offer_adapters(${target})
    _cppbench_filter_flags(${target})
  endforeach()
  _cppbench_write_project()
endfunction()

if(_CPPBENCH_VARIANT STREQUAL "instrumented")
  include("${CMAKE_CURRENT_LIST_DIR}/Instrument.cmake")
endif()
_cppbench_wire_variant()

cmake_policy(POP)
