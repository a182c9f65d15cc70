cmake_minimum_required(VERSION 3.22)
project(on_device CXX)
include(CppBench)
find_package(Threads REQUIRED)

add_library(engine SHARED engine.cpp)
set_target_properties(engine PROPERTIES VERSION 1.2.3 SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY lib)

add_executable(work work.cpp)
target_link_libraries(work PRIVATE engine Threads::Threads)
cppbench_add(work)

add_executable(loops loops.cpp)
target_link_libraries(loops PRIVATE engine)
cppbench_add(loops)

add_executable(checker checker.cpp)
cppbench_add(
  checker
  ARGS "" "a;b" "it's \"$HOME\" `x` \\ *" "é\n€" near.txt
       "--asset=${CMAKE_CURRENT_SOURCE_DIR}/assets/deep/a b.txt"
  INPUT_FILE input.txt
  DATA assets
  ENVIRONMENT "GREETING=a 'b' $c"
  SETUP sh -c "echo ready >made-by-setup"
  EXPECT_EXIT 7)

add_executable(sleeper sleeper.cpp)
add_executable(twin sleeper.cpp)
cppbench_add(sleeper NAME forever ARGS 600000 TIMEOUT 900 WARMUP 0 RUNS 1)
cppbench_add(sleeper NAME detached ARGS 600000 detached TIMEOUT 2)
cppbench_add(sleeper NAME pair ARGS 0 COMPARE twin MAX_REGRESSION 1000)
cppbench_add(sleeper NAME left ARGS 300 WARMUP 0 RUNS 3 LABELS spread)
cppbench_add(sleeper NAME right ARGS 300 WARMUP 0 RUNS 3 LABELS spread)
cppbench_add(sleeper NAME host_setup ARGS 0 SETUP "${CMAKE_COMMAND}" -E true)

add_executable(indexer indexer.cpp)
cppbench_add(indexer)

# The programs that test the hooks, the agent and the heap on the host.
if(CPPBENCH_ROOT)
  set(PROFILED_CASES
      exception jumps jump_from_handler deep_recursion plugins forked executed busy_threads signals fibers
      coroutines twins arguments_and_errno hostile_housekeeping regions ends_by_abort)
  add_subdirectory("${CPPBENCH_ROOT}/tests/system/counts/programs" counts)
  add_subdirectory("${CPPBENCH_ROOT}/tests/system/agent/programs" agent)
  add_executable(habits "${CPPBENCH_ROOT}/tests/system/heap/project/habits.cpp")
  target_link_libraries(habits PRIVATE Threads::Threads)
  cppbench_add(habits ARGS plain)
  foreach(case IN ITEMS calm deep system_calls waits)
    cppbench_add(sampled NAME ${case} ENVIRONMENT CASE=${case})
  endforeach()
endif()
