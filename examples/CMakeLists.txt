cmake_minimum_required(VERSION 3.22)
project(CppBenchExamples LANGUAGES NONE)

# Each example is a project of its own. Together they share one build of the helper.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/../cmake")
add_subdirectory(json)
add_subdirectory(words)
add_subdirectory(fractal)
