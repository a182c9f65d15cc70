#compdef cppbench
# Zsh completion for cppbench. Commands and options come from its --help, so they are never out of date.

local program=$words[1] build=build
local -a candidates

if (( ${words[(i)--]} < CURRENT )); then
  _files
elif (( CURRENT == 2 )); then
  candidates=(${(f)"$($program --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z]\+\)  */\1:/p')"})
  _describe command candidates
elif [[ $PREFIX == -* ]]; then
  candidates=($($program $words[2] --help | grep -oE '^ +-[A-Za-z-]+(, *--[a-z-]+)?' | tr , ' '))
  compadd -a candidates
elif [[ $words[2] == (bench|profile) && $words[CURRENT-1] != (-[SBDG]|--config) ]]; then
  [[ -f CMakeCache.txt ]] && build=.
  (( ${words[(I)-B]} )) && build=$words[${words[(I)-B]}+1]
  # Not `cppbench list`, which may have to configure the project first.
  candidates=($build/cppbench/manifest/**/*.benchmark(N:t:r) $build/cppbench/reports/*(N/:t))
  compadd -a candidates
else
  _files
fi
