find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE unit)
target_link_libraries(unit_tests PRIVATE cppbench_workflow GTest::gmock GTest::gtest_main)
# Optimising the tests themselves takes far longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
# Beside the helper, where the installation's files are found.
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST)

# The scoreboard builds it when it needs it.
add_executable(replay_pairs EXCLUDE_FROM_ALL scoreboard/replay_pairs.cpp)
target_link_libraries(replay_pairs PRIVATE cppbench_report)

option(CPPBENCH_PRECOMPILE_HEADERS "Parse the libraries' headers once, for quick builds while developing" OFF)
if(CPPBENCH_PRECOMPILE_HEADERS)
  include(PrecompiledHeaders.cmake)
endif()
# The tests hold the agent to small overheads, however the helper is built.
target_compile_options(cppbench-agent PRIVATE $<$<CONFIG:Debug>:-O1>)

if(CPPBENCH_SANITIZE)
  add_subdirectory(fuzz)
endif()
