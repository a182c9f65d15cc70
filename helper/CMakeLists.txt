include(Dependencies.cmake)

# A stage is one folder and one library. It may include the stages that it links, and no others.
function(add_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp" "${name}/*.h")
  add_library(cppbench_${name} STATIC ${sources})
  set_target_properties(cppbench_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(cppbench_${name} PUBLIC ${ARGN})
endfunction()

add_stage(support fmt::fmt nlohmann_json::nlohmann_json PkgConfig::libxxhash ZLIB::ZLIB Threads::Threads)
target_include_directories(cppbench_support PUBLIC . ../runtime)
target_include_directories(cppbench_support SYSTEM PUBLIC "${PROTOZERO_INCLUDE_DIR}")
target_compile_definitions(cppbench_support PUBLIC CPPBENCH_VERSION="${PROJECT_VERSION}")

add_stage(project cppbench_support PkgConfig::libdw PkgConfig::libelf)
add_stage(device cppbench_project)
add_stage(recording cppbench_support)
add_stage(import cppbench_recording PkgConfig::libzstd)
add_stage(symbols cppbench_recording PkgConfig::libdw PkgConfig::libelf PkgConfig::liblzma PkgConfig::libzstd
          PkgConfig::capstone)
add_stage(analysis cppbench_symbols cppbench_device)
add_stage(report cppbench_analysis)
add_stage(store cppbench_report)
add_stage(workflow cppbench_store cppbench_import)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cppbench ${cli_sources})
target_link_libraries(cppbench PRIVATE cppbench_workflow CLI11::CLI11)
set_target_properties(cppbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
add_dependencies(cppbench cppbench-agent)

if(CPPBENCH_BOOTSTRAP)
  include(Bootstrap.cmake)
endif()
