cmake_minimum_required(VERSION 3.22)
project(WordsExample LANGUAGES C)

find_file(LANGUAGES_JSON iso_639-3.json PATHS /usr/share/iso-codes/json REQUIRED
          DOC "From the package iso-codes")

add_executable(words words.c)

include(CppBench)
cppbench_add(words INPUT_FILE "${LANGUAGES_JSON}")
