# tests/system/product/test_sanitized.py runs these, on seeds that it makes.
foreach(reader IN ITEMS import symbols trace)
  add_executable(${reader}_fuzzer ${reader}_fuzzer.cpp)
  target_link_libraries(${reader}_fuzzer PRIVATE cppbench_report cppbench_import)
  target_link_options(${reader}_fuzzer PRIVATE -fsanitize=fuzzer)
  set_target_properties(${reader}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
endforeach()
