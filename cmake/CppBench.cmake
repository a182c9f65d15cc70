#[=======================================================================[.rst:
CppBench
--------

Benchmarks and profiles for a project's executables.

.. command:: cppbench_add

  .. code-block:: cmake

    cppbench_add(<target>
      [NAME <name>]
      [ARGS <arg>...] [INPUT_FILE <path>] [WORKING_DIRECTORY <dir>] [ENVIRONMENT <K=V>...]
      [DATA <path>...] [SETUP <command>...] [EXPECT_EXIT <code>] [TIMEOUT <s>]
      [WARMUP <n>] [RUNS <n>] [MIN_RUNS <n>] [MAX_RUNS <n>] [PRECISION <percent>] [MAX_TIME <s>]
      [COMPARE <other target>] [BASELINE <revision>] [MAX_REGRESSION <percent>] [MAX_MEDIAN <duration>]
      [PASSES <pass>...] [SAMPLER <sampler>] [EVENT <event>] [TIMELINE <detail>]
      [EXCLUDE_TARGETS <target>...] [EXCLUDE_PATHS <path>...]
      [RUNNER <runner>] [CORES <list>] [APP <package>] [LABELS <label>...])

  Makes the targets ``bench_<name>`` and ``profile_<name>``, the test ``bench_<name>`` with the label
  ``bench`` and, once for the project, the target ``cppbench_all``. They measure optimised copies of
  ``<target>`` that are built on demand under ``<build>/cppbench``; ``<target>`` itself stays as it is.

  ``NAME``
    Defaults to ``<target>``. It lets one executable have several benchmarks.
  ``ARGS``, ``INPUT_FILE``, ``WORKING_DIRECTORY``, ``ENVIRONMENT``
    How the program is started. The working directory, and the base of relative paths, is the calling
    source directory. Generator expressions are evaluated.
  ``DATA``
    Files and folders that the program reads. They follow it to a device.
  ``SETUP``
    A command that runs, untimed, before every run.
  ``EXPECT_EXIT``, ``TIMEOUT``
    A run fails unless it exits with this code (0) within this many seconds (60).
  ``WARMUP``, ``RUNS``
    Unmeasured runs (2), and a fixed number of measured ones.
  ``MIN_RUNS``, ``MAX_RUNS``, ``PRECISION``, ``MAX_TIME``
    Without ``RUNS``: between 20 and 2000 runs, until the median is known to 1% or 10 seconds have passed.
  ``COMPARE``, ``BASELINE``
    The other target, or the same target at a git revision, is the baseline.
  ``MAX_REGRESSION``, ``MAX_MEDIAN``
    The gate fails on a slowdown above this many percent (5), or a median above a duration such as ``250ms``.
  ``PASSES``, ``SAMPLER``, ``EVENT``, ``TIMELINE``
    What a profile records, and how.
  ``EXCLUDE_TARGETS``, ``EXCLUDE_PATHS``
    Libraries and source paths whose calls are not counted. They are still sampled.
  ``RUNNER``, ``CORES``
    Where the program runs, and the cores it is pinned to, such as ``4-7``.
  ``APP``
    ``<target>`` is a library that this Android package loads. Only ``profile_<name>`` is made.
  ``LABELS``
    More labels for the test.

  A numeric keyword ``X``, and each of ``BASELINE``, ``PASSES``, ``SAMPLER``, ``EVENT``, ``TIMELINE``,
  ``RUNNER`` and ``CORES``, yields to the cache variable ``CPPBENCH_X``, and that to the environment variable
  ``CPPBENCH_X`` at run time.
#]=======================================================================]

if(CMAKE_VERSION VERSION_LESS 3.22)
  message(FATAL_ERROR "CppBench needs CMake 3.22 or newer, and this is ${CMAKE_VERSION}.")
endif()
# For modules/Subproject.cmake.
set_property(GLOBAL APPEND PROPERTY _CPPBENCH_INCLUDED_FROM "${CMAKE_PARENT_LIST_FILE}")
# Not include_guard(): a second copy of this file, such as a dependency's, must yield to the first too.
if(COMMAND cppbench_add)
  return()
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.1)

include("${CMAKE_CURRENT_LIST_DIR}/modules/Benchmark.cmake")
_cppbench_start()

# Declares a benchmark; see above.
function(cppbench_add target)
  # One variable a word, because a list cannot hold every argument that a program may need.
  math(EXPR last_word "${ARGC} - 1")
  foreach(index RANGE ${last_word})
    set(word_${index} "${ARGV${index}}")
  endforeach()
  _cppbench_add_benchmark("${target}" ${last_word})
endfunction()

cmake_policy(POP)
