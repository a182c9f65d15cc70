# The test bench_<name>, and what lets ctest find it from the top of the build tree.

# Sets `out` to a setting's value as far as it is known while configuring.
function(_cppbench_configured_setting out name setting)
  get_property(keyword GLOBAL PROPERTY _CPPBENCH_${name}_${setting})
  if(NOT "$CACHE{CPPBENCH_${setting}}" STREQUAL "")
    set(${out} "$CACHE{CPPBENCH_${setting}}" PARENT_SCOPE)
  elseif(NOT "${keyword}" STREQUAL "")
    set(${out} "${keyword}" PARENT_SCOPE)
  else()
    set(${out} "${CPPBENCH_${setting}}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `out` to the type of CTest resource that the benchmark runs on, or to nothing for this machine.
function(_cppbench_resource_type out name)
  _cppbench_configured_setting(runner ${name} RUNNER)
  _cppbench_configured_setting(destinations ${name} SSH)
  if(runner STREQUAL "ssh" OR (runner MATCHES "^(auto)?$" AND NOT destinations STREQUAL ""))
    set(${out} ssh PARENT_SCOPE)
  elseif(ANDROID OR CMAKE_SYSTEM_NAME STREQUAL "Android" OR runner STREQUAL "adb")
    set(${out} android PARENT_SCOPE)
  else()
    set(${out} "" PARENT_SCOPE)
  endif()
endfunction()

# Sets `command_out` to the test's command, and `properties_out` to the names of its properties, each of which
# gets its value in test_<property>.
function(_cppbench_describe_test command_out properties_out name)
  # The helper takes the configuration from CMAKE_CONFIG_TYPE, which `ctest -C` sets.
  _cppbench_command(command bench -B "${CMAKE_BINARY_DIR}" --ctest ${name})
  set(${command_out} "${command}" PARENT_SCOPE)

  get_property(labels GLOBAL PROPERTY _CPPBENCH_${name}_LABELS)
  set(test_LABELS bench ${labels} PARENT_SCOPE)
  # The test also builds. Each run has a timeout of its own.
  set(test_TIMEOUT 86400 PARENT_SCOPE)
  _cppbench_resource_type(resource ${name})
  if(resource)
    # Devices measure side by side, and each has a lock of its own.
    set(test_RESOURCE_GROUPS "${resource}:1" PARENT_SCOPE)
    set(${properties_out} LABELS TIMEOUT RESOURCE_GROUPS PARENT_SCOPE)
  else()
    set(test_RUN_SERIAL TRUE PARENT_SCOPE)
    set(${properties_out} LABELS TIMEOUT RUN_SERIAL PARENT_SCOPE)
  endif()
endfunction()

# Adds the test to the calling directory, and enables testing on the way from there to the top.
function(_cppbench_add_test name)
  _cppbench_describe_test(command properties ${name})
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    add_test(bench_${name} ${command}) # this signature also runs without `ctest -C`
  else()
    add_test(NAME bench_${name} COMMAND ${command})
  endif()
  foreach(property IN LISTS properties)
    set_property(TEST bench_${name} PROPERTY ${property} ${test_${property}})
  endforeach()

  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(NOT directory STREQUAL CMAKE_SOURCE_DIR)
    cmake_language(DEFER DIRECTORY "${directory}" CALL enable_testing)
    get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
  endwhile()
endfunction()

# Enables testing in the top directory. That reserves the target name "test", so a project that has taken the
# name gets a test file written by us instead.
function(_cppbench_enable_top_tests)
  if(NOT TARGET test)
    cmake_language(DEFER CALL enable_testing)
  elseif(NOT CMAKE_TESTING_ENABLED)
    set(script "")
    get_property(names GLOBAL PROPERTY _CPPBENCH_TIMED_NAMES)
    foreach(name IN LISTS names)
      _cppbench_describe_test(command properties ${name})
      list(JOIN command "]==] [==[" command)
      string(APPEND script "add_test(bench_${name} [==[${command}]==])\n")
      foreach(property IN LISTS properties)
        string(APPEND script
               "set_tests_properties(bench_${name} PROPERTIES ${property} [==[${test_${property}}]==])\n")
      endforeach()
    endforeach()
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/CTestTestfile.cmake" CONTENT "${script}")
  endif()
endfunction()
