#compdef cppbench
# Zsh completion for cppbench. Commands and options come from its --help, so they are never out of date.

local program=$words[1] build=build previous=$words[CURRENT-1] value
local -a candidates

# What the help shows behind the previous option, such as SECONDS or auto|full.
if (( CURRENT > 3 )) && [[ $previous =~ '^-[A-Za-z-]+$' ]]; then
  value=$($program $words[2] --help | sed -nE "s/^ +(-[A-Za-z], *)?${previous}(, *--[a-z-]+)? ([^ ]+).*/\\3/p")
fi

if (( ${words[(i)--]} < CURRENT )); then
  _files
elif (( CURRENT == 2 )); then
  candidates=(${(f)"$($program --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z]\+\)  */\1:/p')"})
  _describe command candidates
elif [[ $PREFIX == -* ]]; then
  candidates=($($program $words[2] --help | grep -oE '^ {1,4}-[A-Za-z-]+(, *--[a-z-]+)?' | tr , ' '))
  compadd -a candidates
elif [[ $value == *'|'* ]]; then
  compadd -- ${(s:|:)value}
elif [[ $words[2] == (bench|profile) && -z $value ]]; then
  [[ -f CMakeCache.txt ]] && build=.
  (( ${words[(I)-B]} )) && build=$words[${words[(I)-B]}+1]
  # Not `cppbench list`, which may have to configure the project first.
  candidates=($build/cppbench/manifest/**/*.benchmark(N:t:r) $build/cppbench/reports/*(N/:t))
  compadd -a candidates
else
  _files
fi
