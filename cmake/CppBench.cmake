#[=======================================================================[.rst:
CppBench
--------

Benchmarks and profiles for a project's executables.

.. command:: cppbench_add

  .. code-block:: cmake

    cppbench_add(<target>
      [NAME <name>]
      [ARGS <arg>...] [INPUT_FILE <path>] [WORKING_DIRECTORY <dir>] [ENVIRONMENT <K=V>...]
      [DATA <path>...] [SETUP <command>...] [LOAD <command>...] [READY <regex>] [LAUNCHER <command>...]
      [PARAMETER <name> <value>...]... [METRIC <name> <regex> [HIGHER_IS_BETTER]]...
      [COMPARE <other target>] [EXCLUDE_TARGETS <target>...] [EXCLUDE_PATHS <path>...]
      [APP <package>] [LABELS <label>...]
      [<setting> <value>]...)

  Makes the targets ``bench_<name>`` and ``profile_<name>``, the test ``bench_<name>`` with the label
  ``bench`` and, once for the project, the target ``cppbench_all``. They measure optimised copies of
  ``<target>`` that are built on demand from a private copy of the sources; ``<target>`` itself stays as it
  is. Reports go to ``<build>/cppbench/reports/<name>``.

  ``NAME``
    Defaults to ``<target>``. It lets one executable have several benchmarks.
  ``ARGS``, ``INPUT_FILE``, ``WORKING_DIRECTORY``, ``ENVIRONMENT``
    How the program is started. The working directory, and the base of relative paths, is the calling
    source directory. Generator expressions are evaluated.
  ``DATA``
    Files and folders that the program reads. They follow it to a device.
  ``SETUP``
    A command that runs, untimed, before every run.
  ``LOAD``, ``READY``
    The program is a server, and is measured while this client runs. The client starts when the server's
    output matches ``READY``, or without that when the server listens on a socket.
  ``LAUNCHER``
    A command that starts the program, such as ``mpiexec -n 4``. All ranks become one profile.
  ``PARAMETER``
    Makes a case for each value, or for each combination of several parameters' values. ``{<name>}`` stands
    for the value in ``ARGS``, ``ENVIRONMENT``, the commands and the paths.
  ``METRIC``
    A figure that the program prints. The first group of the regular expression is the number. It is better
    when lower, unless ``HIGHER_IS_BETTER`` follows.
  ``COMPARE``
    The other target is the baseline.
  ``EXCLUDE_TARGETS``, ``EXCLUDE_PATHS``
    Libraries and source paths whose calls are not counted. They are still sampled.
  ``APP``
    ``<target>`` is a library that this Android package loads. Only ``profile_<name>`` is made.
  ``LABELS``
    More labels for the test.

  Each setting is a keyword too. ``docs/settings.md`` and ``cppbench bench --help`` list them.

  A plain ``set(CPPBENCH_<setting> ...)`` gives the keyword a default. The cache variable of that name
  overrides the keyword, and the environment variable overrides both at run time.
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
