cmake_minimum_required(VERSION 3.22)
project(FractalExample LANGUAGES CXX)

find_package(Threads REQUIRED)

add_library(mandelbrot SHARED mandelbrot.cpp)
add_executable(fractal main.cpp)
target_compile_features(mandelbrot PUBLIC cxx_std_17)
target_link_libraries(fractal PRIVATE mandelbrot Threads::Threads)

include(CppBench)
cppbench_add(fractal)
