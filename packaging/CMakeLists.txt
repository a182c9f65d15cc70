# The layout is fixed, not GNUInstallDirs': the helper and the CMake module find each other by relative paths.
install(TARGETS cppbench RUNTIME DESTINATION bin)
install(TARGETS cppbench-agent RUNTIME DESTINATION libexec/cppbench)
install(DIRECTORY ../cmake ../runtime ../templates DESTINATION share/cppbench)
install(DIRECTORY ../docs/ DESTINATION share/doc/cppbench)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(CppBenchConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/CppBenchConfigVersion.cmake" DESTINATION share/cppbench/cmake)

configure_file(cppbench.1.in cppbench.1 @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cppbench.1" DESTINATION share/man/man1)
install(FILES cppbench.bash DESTINATION share/bash-completion/completions RENAME cppbench)
install(FILES cppbench.zsh DESTINATION share/zsh/vendor-completions RENAME _cppbench)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME cppbench)
set(CPACK_PACKAGE_CONTACT "The CppBench authors")
set(CPACK_PACKAGE_FILE_NAME "cppbench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION
    "Two lines of CMake give a project a benchmark, a profile and a regression gate, on Linux and Android.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cmake (>= 3.22), make | ninja-build, g++ | c++-compiler")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS adb)
include(CPack)
