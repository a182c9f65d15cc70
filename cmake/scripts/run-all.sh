#!/bin/sh
# run-all.sh CPPBENCH BUILD config=CONFIGURATION NAME...
# Benchmarks and profiles each name, writes the index, and exits with the worst status.

cppbench=$1 build=$2 configuration=${3#config=}
shift 3
worst=0

attempt() {
  "$cppbench" "$@"
  status=$?
  [ "$status" -lt 128 ] || exit "$status"
  [ "$status" -le "$worst" ] || worst=$status
}

"$cppbench" --version >/dev/null || exit
for name do
  attempt bench -B "$build" ${configuration:+--config "$configuration"} "$name"
  [ "$status" -gt 1 ] || attempt profile -B "$build" ${configuration:+--config "$configuration"} "$name"
done
attempt index -B "$build"
exit "$worst"
