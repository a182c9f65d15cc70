# Makes `include(CppBench)` work after add_subdirectory, FetchContent, CPM or find_package.
#
# Those may run inside a function or a sibling directory, whose variables never reach the place of the
# include. So the module path is completed whenever it is read, in the scope that reads it.

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)

if(NOT COMMAND _cppbench_complete_module_path)
  # Sets `out` to "folder" if the file takes the module path for one folder, to "both" if it also includes us,
  # and otherwise to "list".
  function(_cppbench_use_of_module_path out file)
    set(text "")
    if(EXISTS "${file}")
      file(READ "${file}" text)
    endif()
    if(NOT text MATCHES "CMAKE_MODULE_PATH[}]/")
      set(${out} list PARENT_SCOPE)
    elseif(text MATCHES "(include|INCLUDE) *\\( *\"?CppBench")
      set(${out} both PARENT_SCOPE)
    else()
      set(${out} folder PARENT_SCOPE)
    endif()
  endfunction()

  # Sets `out` to whether the file takes the module path for one folder, and needs us no longer.
  function(_cppbench_is_in_the_way out file)
    # Every include() comes here, so each file is read only once.
    get_property(use GLOBAL PROPERTY "_CPPBENCH_USE_OF_MODULE_PATH ${file}")
    if("${use}" STREQUAL "")
      _cppbench_use_of_module_path(use "${file}")
      set_property(GLOBAL PROPERTY "_CPPBENCH_USE_OF_MODULE_PATH ${file}" ${use})
    endif()
    get_property(served GLOBAL PROPERTY _CPPBENCH_INCLUDED_FROM)
    if(use STREQUAL "folder" OR (use STREQUAL "both" AND file IN_LIST served))
      set(${out} TRUE PARENT_SCOPE)
    else()
      set(${out} FALSE PARENT_SCOPE)
    endif()
  endfunction()

  # The callback of variable_watch.
  function(_cppbench_complete_module_path variable access value file)
    if(NOT access MATCHES "READ_ACCESS$")
      return()
    endif()
    get_filename_component(folder "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
    _cppbench_is_in_the_way(in_the_way "${file}")
    if(in_the_way)
      list(REMOVE_ITEM value "${folder}")
    elseif(NOT folder IN_LIST value)
      list(APPEND value "${folder}")
    endif()
    set(${variable} "${value}" PARENT_SCOPE)
  endfunction()
  variable_watch(CMAKE_MODULE_PATH _cppbench_complete_module_path)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/../CppBench.cmake")

cmake_policy(POP)
