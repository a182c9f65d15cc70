format:
  line_width: 110
  tab_size: 2
lint:
  # The linter's grammar is older than CMake 3.22. It takes a variable named `length` or `directory` for a keyword
  # (E1122), and knows neither foreach(RANGE <stop>) (E1120) nor file(CONFIGURE) (E1126).
  disabled_codes: [E1120, E1122, E1126]
  function_pattern: "[a-z_][a-z0-9_]*"
  macro_pattern: "[a-z_][a-z0-9_]*"
  # A variable that stands for a keyword or a property carries its name: arg_NAME, its_COMPILER.
  local_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  private_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  public_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  argument_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  max_branches: 15
