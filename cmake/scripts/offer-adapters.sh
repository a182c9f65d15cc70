#!/bin/sh
# offer-adapters.sh STUBS HEADERS FOLDERS COMMAND ARGUMENT...
# Runs a variant's compiler with a stub ahead of each harness header that it can find. The stub of a header
# is in STUBS/<header>.d. HEADERS is separated by spaces, and FOLDERS, the compiler's own, by colons.
#
# A stub is offered only where its header exists, because projects ask __has_include which version they have.
stubs=$1 headers=$2 folders=$3
shift 3

found=
look_in() {
  for header in $headers; do
    [ ! -f "$1/$header" ] || found="$found $header"
  done
}

while [ -n "$folders" ]; do
  look_in "${folders%%:*}"
  case $folders in
    *:*) folders=${folders#*:} ;;
    *) folders= ;;
  esac
done
previous=
for word do
  case $previous in -I | -isystem | -idirafter) look_in "$word" ;; esac
  case $word in
    -I?*) look_in "${word#-I}" ;;
    -isystem?*) look_in "${word#-isystem}" ;;
  esac
  previous=$word
done
[ -n "$found" ] || exec "$@"

for word do
  shift
  case $word in
    -I* | -isystem* | -o)
      for header in $found; do set -- "$@" "-I$stubs/$header.d"; done
      found=
      ;;
  esac
  set -- "$@" "$word"
done
exec "$@"
