# The targets bench_<name>, profile_<name> and cppbench_all.

# Sets `out` to the reason why this build cannot be measured, or to nothing.
function(_cppbench_obstacle out)
  set(reason "")
  set(compilers "${CMAKE_C_COMPILER_ID} ${CMAKE_CXX_COMPILER_ID}")
  if(NOT CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android)$")
    set(reason "it measures programs for Linux and Android, and this build is for ${CMAKE_SYSTEM_NAME}")
  elseif(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    set(reason "its helper runs on Linux, and this machine runs ${CMAKE_HOST_SYSTEM_NAME}")
  elseif(NOT compilers MATCHES "GNU|Clang|IntelLLVM|^ $")
    set(reason "it needs GCC or Clang")
  endif()
  set(${out} "${reason}" PARENT_SCOPE)
endfunction()

# Sets `out` to the command that runs the helper with the given arguments, or that says why it cannot.
function(_cppbench_command out)
  _cppbench_obstacle(reason)
  if(reason STREQUAL "")
    _cppbench_launcher(launcher)
    set(${out} /bin/sh "${launcher}" ${ARGN} PARENT_SCOPE)
  else()
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/Unsupported.cmake")
    set(${out} "${CMAKE_COMMAND}" "-DREASON=${reason}" -P "${script}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the options that name this build tree.
function(_cppbench_tree_options out)
  set(options -B "${CMAKE_BINARY_DIR}")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    list(APPEND options --config $<CONFIG>)
  endif()
  set(${out} "${options}" PARENT_SCOPE)
endfunction()

# Adds a target that runs the command that follows.
function(_cppbench_add_target target comment)
  set(prefix "")
  _cppbench_obstacle(reason)
  if(reason STREQUAL "")
    set(prefix env "_CPPBENCH_CURRENT_TREE=${CMAKE_BINARY_DIR}") # spares the helper a second look
  endif()
  add_custom_target(${target} COMMAND ${prefix} ${ARGN} USES_TERMINAL VERBATIM
                    COMMENT "CppBench: ${comment}")
  set_target_properties(${target} PROPERTIES FOLDER CppBench)
endfunction()

# Adds <verb>_<name>.
function(_cppbench_add_command_target verb name)
  _cppbench_tree_options(tree)
  _cppbench_command(command ${verb} ${tree} ${name})
  _cppbench_add_target(${verb}_${name} "${verb} ${name}" ${command})
endfunction()

# Adds cppbench_all. It is one command, so that a failed gate does not keep the other reports from being made.
function(_cppbench_add_all_target)
  get_property(names GLOBAL PROPERTY _CPPBENCH_TIMED_NAMES)
  _cppbench_command(command)
  _cppbench_obstacle(reason)
  if(reason STREQUAL "")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/run-all.sh")
    _cppbench_launcher(launcher)
    set(command /bin/sh "${script}" "${launcher}" "${CMAKE_BINARY_DIR}" "config=$<CONFIG>" ${names})
  endif()
  _cppbench_add_target(cppbench_all "all benchmarks and profiles" ${command})
endfunction()
