# What find_package(CppBench) loads. Every path follows from this file's own, so the package is relocatable.

include("${CMAKE_CURRENT_LIST_DIR}/modules/Subproject.cmake")
