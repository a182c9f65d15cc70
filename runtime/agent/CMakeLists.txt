file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cppbench-agent ${sources})
target_include_directories(cppbench-agent PRIVATE ..)
