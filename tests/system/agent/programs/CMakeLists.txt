cmake_minimum_required(VERSION 3.22)
project(agent_cases C CXX)
include(CppBench)

# The environment variable CASE chooses what each program does.
add_executable(timed timed.c)
cppbench_add(timed)
cppbench_add(timed NAME expects_3 EXPECT_EXIT 3)
cppbench_add(timed NAME prepared
  ARGS "" "a b" "%41~\t\n." "é"
  INPUT_FILE "${CMAKE_CURRENT_BINARY_DIR}/input.txt"
  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
  ENVIRONMENT CASE=prepared "GREETING=x=y z"
  SETUP sh -c "sleep 0.3 && touch token")
cppbench_add(timed NAME bad_setup SETUP sh -c "echo no luck >&2 && exit 4")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/input.txt" "input")

foreach(name IN ITEMS first second)
  add_library(${name} MODULE plugin.c)
  target_compile_definitions(${name} PRIVATE PLUGIN_FUNCTION=${name}_plugin_work)
endforeach()
add_executable(unprobed unprobed.c)
add_executable(sampled sampled.cpp)
target_compile_features(sampled PRIVATE cxx_std_17)
target_compile_definitions(sampled PRIVATE
  FIRST_PLUGIN="$<TARGET_FILE:first>"
  SECOND_PLUGIN="$<TARGET_FILE:second>"
  UNPROBED="$<TARGET_FILE:unprobed>")
target_link_libraries(sampled PRIVATE pthread dl)
add_dependencies(sampled first second unprobed)
cppbench_add(sampled)
