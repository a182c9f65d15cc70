#!/bin/sh
# filter-flags.sh COMMAND ARGUMENT...
# Runs a variant's compiler or linker without the flags that would falsify a result or remove symbols.

for word do
  shift
  # Identical functions would share one address, and one of them would get the time and the calls of all.
  case $word in
    *--icf[=,]*) word=$(printf %s "$word" | sed -E 's/--icf[=,](all|safe)/--icf=none/g') ;;
  esac
  case $word in
    # Hardening is part of the program that ships.
    -fsanitize=cfi* | -fsanitize-cfi* | -fsanitize=kcfi | -fsanitize=safe-stack | \
      -fsanitize=shadow-call-stack) ;;
    -fsanitize* | -static-lib*san | -shared-lib*san | -l[atl]san | -lubsan | -lhwasan) continue ;;
    --coverage | -coverage | -fprofile-arcs | -ftest-coverage | -fcoverage-m* | -fcondition-coverage) continue ;;
    -fprofile-generate* | -fprofile-instr-generate* | -fcs-profile-generate* | -pg) continue ;;
    -Xlinker)
      for_linker=yes
      continue
      ;;
    -g0 | -s | --strip-all | --strip-debug | -Wl,-[sS] | -Wl,--strip-all | -Wl,--strip-debug | \
      -fdebug-prefix-map=*)
      for_linker=
      continue
      ;;
    -ffile-prefix-map=*) word=-fmacro-prefix-map=${word#*=} ;;
    -Wl,*,-s | -Wl,*,--strip-all) word=${word%,*} ;;
    -Wl,-s,* | -Wl,--strip-all,*) word=-Wl,${word#-Wl,*,} ;;
  esac
  set -- "$@" ${for_linker:+-Xlinker} "$word"
  for_linker=
done
exec "$@"
