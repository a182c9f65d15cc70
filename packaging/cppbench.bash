# shellcheck shell=bash
# Bash completion for cppbench. Commands and options come from its --help, so they are never out of date.

_cppbench_names() {
  local build=build index file
  [[ -f CMakeCache.txt ]] && build=.
  for ((index = 2; index < COMP_CWORD - 1; index++)); do
    [[ ${COMP_WORDS[index]} == -B ]] && build=${COMP_WORDS[index + 1]}
  done
  # Not `cppbench list`, which may have to configure the project first.
  for file in "$build"/cppbench/manifest/{,*/}*.benchmark "$build"/cppbench/reports/*/; do
    [[ -e $file ]] && basename "$file" .benchmark
  done | sort -u
}

# Prints what the help shows behind an option, such as SECONDS or auto|full. Nothing for a flag without a value.
_cppbench_value_of() {
  [[ $3 =~ ^-[A-Za-z-]+$ ]] || return
  "$1" "$2" --help | sed -nE "s/^ +(-[A-Za-z], *)?$3(, *--[a-z-]+)? ([^ ]+).*/\\3/p"
}

_cppbench() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} candidates value
  COMPREPLY=()
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    return
  elif ((COMP_CWORD == 1)); then
    candidates="--help --version $("$program" --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    candidates=$("$program" "$command" --help | grep -oE '^ {1,4}-[A-Za-z-]+(, *--[a-z-]+)?' | tr , ' ')
  elif value=$(_cppbench_value_of "$program" "$command" "$previous") && [[ $value ]]; then
    [[ $value == *'|'* ]] || return 0
    candidates=${value//|/ }
  elif [[ $command =~ ^(bench|profile)$ ]]; then
    candidates=$(_cppbench_names)
  else
    return
  fi
  local candidate
  for candidate in $candidates; do
    [[ $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
  done
  return 0
}

complete -o default -F _cppbench cppbench
