#!/bin/sh
# record-configure.sh FOLDER IS_FIRST
# Notes the environment and the command line of the CMake that runs this script, so that a variant can be
# configured alike. Either may hold secrets. helper/project/configure_record.cpp reads them.

set -eu
umask 077
[ "$2" = FALSE ] || rm -rf "$1"
mkdir -p "$1"
cd "$1"

# A preset changes the environment after CMake has started, and so may the project.
cat /proc/self/environ >later-environment
cat "/proc/$PPID/environ" >environment || cp later-environment environment
{
  printf 'cppbench-command\0%s\0' "$(readlink "/proc/$PPID/cwd")"
  cat "/proc/$PPID/cmdline"
} >>arguments
