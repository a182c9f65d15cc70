# Finds the helper's libraries, and names every missing package in one message.

set(missing_packages "")

# Finds a library that ships a CMake package.
macro(require_cmake_package name debian_package)
  find_package(${name} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

# Finds a library that ships a pkg-config file, as the target PkgConfig::<name>.
macro(require_pkg_config name debian_package)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET GLOBAL ${name})
  endif()
  if(NOT ${name}_FOUND)
    list(APPEND missing_packages ${debian_package})
  endif()
endmacro()

find_package(Threads REQUIRED)
require_cmake_package(PkgConfig pkg-config)
require_cmake_package(nlohmann_json nlohmann-json3-dev)
require_cmake_package(fmt libfmt-dev)
require_cmake_package(CLI11 libcli11-dev)
require_cmake_package(ZLIB zlib1g-dev)
require_pkg_config(capstone libcapstone-dev)
require_pkg_config(libdw libdw-dev)
require_pkg_config(libelf libelf-dev)
require_pkg_config(liblzma liblzma-dev)
require_pkg_config(libxxhash libxxhash-dev)
require_pkg_config(libzstd libzstd-dev)

find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp)
if(NOT PROTOZERO_INCLUDE_DIR)
  list(APPEND missing_packages libprotozero-dev)
endif()

if(missing_packages)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "CppBench's helper needs packages that are not installed. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${missing_packages}\n")
endif()
