# Turns the project's targets into a variant, once all of them have been declared.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)

include("${CMAKE_CURRENT_LIST_DIR}/Manifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ProjectTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VariantHarness.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/VariantProbe.cmake")

set(_CPPBENCH_COMPILE_LAUNCHER "${CPPBENCH_HELPER}" build-step compile "${_CPPBENCH_ROOT}")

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
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:-g>")
  string(TOUPPER "CPPBENCH_${_CPPBENCH_VARIANT}" definition)
  target_compile_definitions(${target} PRIVATE ${definition})
  target_link_options(${target} PRIVATE "LINKER:--build-id=sha1")
  _cppbench_offer_header(${target})

  foreach(language IN ITEMS C CXX)
    _cppbench_optimise(${target} ${language})
    # Of two functions with the same code, one would get the time and the calls of both.
    set(flags -fno-ipa-icf)
    # Where variables live is most of what -g costs GCC, and no report shows it.
    list(APPEND flags -fno-var-tracking -fno-var-tracking-assignments)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:${language},GNU>:${flags}>")
    # The heap pass walks stacks inside the program, where debug information is not loaded.
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:-funwind-tables>")
    foreach(linter IN ITEMS CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
      set_property(TARGET ${target} PROPERTY ${language}_${linter})
    endforeach()
  endforeach()
endfunction()

# Puts the helper before the target's other launchers. It filters flags, reuses another side's objects,
# and keeps the compiler's remarks.
function(_cppbench_launch_steps target)
  get_target_property(directory ${target} BINARY_DIR)
  foreach(language IN ITEMS C CXX)
    set(remarks "")
    if(_CPPBENCH_VARIANT STREQUAL "timed")
      get_directory_property(compiler DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_ID)
      set(remarks "--remarks=${compiler}/${target}")
    endif()
    get_property(others TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER ${_CPPBENCH_COMPILE_LAUNCHER}
                                           ${remarks} ${others})
    get_property(others TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER "${CPPBENCH_HELPER}" build-step link
                                           "${_CPPBENCH_ROOT}" ${remarks} ${others})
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

# Notes what the project's custom targets mean for a variant, in `out` and among the products.
function(_cppbench_describe_utilities out)
  set(text "${${out}}")
  _cppbench_targets_of_type(utilities "^UTILITY$")
  foreach(target IN LISTS utilities)
    get_property(source TARGET ${target} PROPERTY _EP_SOURCE_DIR)
    _cppbench_is_in_all(is_in_all ${target})
    if(NOT "${source}" STREQUAL "")
      _cppbench_append_record(text "external source" "${source}")
      foreach(property IN ITEMS _EP_BINARY_DIR _EP_STAMP_DIR _EP_TMP_DIR)
        get_property(folder TARGET ${target} PROPERTY ${property})
        cmake_path(IS_PREFIX folder "${source}" holds_sources)
        if(NOT holds_sources)
          _cppbench_note_products("${CMAKE_BINARY_DIR}" "${folder}")
        endif()
      endforeach()
    elseif(is_in_all)
      _cppbench_append_record(text routine ${target})
    endif()
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Does it all.
function(_cppbench_wire_variant)
  _cppbench_compiled_targets(targets)
  foreach(target IN LISTS targets)
    _cppbench_confine_outputs(${target})
    _cppbench_set_variant_flags(${target})
  endforeach()

  set(records "")
  set(executables ${_CPPBENCH_EXECUTABLES})
  foreach(name IN LISTS _CPPBENCH_BENCHMARKS)
    get_property(target GLOBAL PROPERTY _CPPBENCH_${name}_TARGET)
    if(TARGET "${target}")
      get_target_property(target ${target} NAME) # resolves an alias
      list(APPEND executables ${target})
      _cppbench_append_record(records "target of ${name}" ${target})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES executables)

  foreach(executable IN LISTS executables)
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
    _cppbench_launch_steps(${target})
  endforeach()

  get_property(steps GLOBAL PROPERTY _CPPBENCH_STEPS)
  foreach(step IN LISTS steps)
    _cppbench_append_record(records step "${step}")
  endforeach()
  _cppbench_describe_utilities(records)
  _cppbench_write_project("${records}")
  _cppbench_write_products()
endfunction()

if(_CPPBENCH_VARIANT STREQUAL "instrumented")
  include("${CMAKE_CURRENT_LIST_DIR}/Instrument.cmake")
endif()
_cppbench_wire_variant()

cmake_policy(POP)
