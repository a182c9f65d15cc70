# Writes <build>/cppbench/cppbench, the script through which every target and test reaches the helper.

# Sets `out` to the launcher's path.
function(_cppbench_launcher out)
  set(${out} "${CMAKE_BINARY_DIR}/cppbench/cppbench" PARENT_SCOPE)
endfunction()

# Writes the launcher.
function(_cppbench_write_launcher)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../.." ABSOLUTE)
  set(launcher_helper "${CPPBENCH_HELPER}")
  if(launcher_helper STREQUAL "" AND NOT EXISTS "${root}/helper/CMakeLists.txt")
    get_filename_component(launcher_helper "${root}/../../bin/cppbench" ABSOLUTE) # we are installed
  endif()
  set(launcher_cmake "${CMAKE_COMMAND}")
  set(launcher_source "${root}")
  set(launcher_build "${CMAKE_BINARY_DIR}/cppbench/host")
  foreach(variable IN ITEMS launcher_helper launcher_cmake launcher_source launcher_build)
    string(REPLACE "'" "'\\''" ${variable} "${${variable}}")
  endforeach()
  _cppbench_launcher(launcher)
  configure_file(
    "${root}/templates/launcher.sh.in" "${launcher}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
