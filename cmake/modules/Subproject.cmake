# Makes `include(CppBench)` work after add_subdirectory, FetchContent, CPM or find_package.
#
# Those may run inside a function or a sibling directory, whose variables never reach the place of the
# include. So the module path is completed whenever it is read, in the scope that reads it.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)

if(NOT COMMAND _cppbench_complete_module_path)
  # The callback of variable_watch.
  function(_cppbench_complete_module_path variable access value)
    get_filename_component(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    if(access MATCHES "READ_ACCESS$" AND NOT folder IN_LIST value)
      list(APPEND value "${folder}")
      set(${variable} "${value}" PARENT_SCOPE)
    endif()
  endfunction()
  variable_watch(CMAKE_MODULE_PATH _cppbench_complete_module_path)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/../CppBench.cmake")

cmake_policy(POP)
