cmake_minimum_required(VERSION 3.22)
project(JsonExample LANGUAGES CXX)

find_package(nlohmann_json REQUIRED)
find_file(LANGUAGES_JSON iso_639-3.json PATHS /usr/share/iso-codes/json REQUIRED
          DOC "From the package iso-codes")

add_executable(json languages.cpp)
target_compile_features(json PRIVATE cxx_std_17)
target_link_libraries(json PRIVATE nlohmann_json::nlohmann_json)

include(CppBench)
cppbench_add(json ARGS "${LANGUAGES_JSON}" DATA "${LANGUAGES_JSON}")
