#!/bin/sh
# build-helper.sh CMAKE SOURCE BUILD [--quiet]
# Brings BUILD/bin/cppbench up to date, for this machine, whatever the user's own build is for.

set -eu
cmake=$1 source=$2 build=$3 quiet=${4:-}
stamp=$build/built-from
log=$build.log

same_source() {
  [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$source" ]
}

up_to_date() {
  [ -x "$build/bin/cppbench" ] && same_source &&
    [ -z "$(find "$source/CMakeLists.txt" "$source/helper" "$source/runtime" -newer "$stamp" -print -quit)" ]
}

step() {
  "$cmake" "$@" >"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  echo "cppbench: error: cannot build the helper; the whole log is in $log" >&2
  exit 2
}

up_to_date && exit
exec 9>"$build.lock"
flock 9
up_to_date && exit

# These belong to the user's build, which may be for another machine, or to the make that started us.
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS AR RANLIB LD PKG_CONFIG PKG_CONFIG_LIBDIR PKG_CONFIG_SYSROOT_DIR \
  CMAKE_TOOLCHAIN_FILE CMAKE_GENERATOR CMAKE_CONFIGURATION_TYPES CMAKE_CROSSCOMPILING_EMULATOR \
  MAKEFLAGS MFLAGS MAKELEVEL
export CMAKE_PREFIX_PATH="${CPPBENCH_HOST_PREFIX_PATH:-}" PKG_CONFIG_PATH=
[ -z "${CPPBENCH_HOST_CXX:-}" ] || export CXX="$CPPBENCH_HOST_CXX"

[ -n "$quiet" ] || echo "-- Building CppBench's helper, once for this build tree; this takes a minute or two" >&2
# A cache from a failed attempt would remember that a library is missing.
same_source || rm -f "$build/CMakeCache.txt"
mkdir -p "$build"
printf '%s\n' "$source" >"$stamp.partial"

if [ ! -f "$build/CMakeCache.txt" ]; then
  generator='Unix Makefiles'
  ! command -v ninja >/dev/null || generator=Ninja
  step -S "$source" -B "$build" -G "$generator" -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' -DCPPBENCH_BOOTSTRAP=ON \
    -DCMAKE_OPTIMIZE_DEPENDENCIES=ON # or make would compile the agent and the helper one after the other
fi
# One more job than cores, or on two cores one half of the helper would wait for the agent.
step --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(($(nproc) + 1))}"
mv "$stamp.partial" "$stamp"
