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

_cppbench() {
  local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]}
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} candidates
  COMPREPLY=()
  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    return
  elif ((COMP_CWORD == 1)); then
    candidates="--help --version $("$program" --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    candidates=$("$program" "$command" --help | grep -oE '^ +-[A-Za-z-]+(, *--[a-z-]+)?' | tr , ' ')
  elif [[ $command =~ ^(bench|profile)$ && ! $previous =~ ^(-[SBDG]|--config)$ ]]; then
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
