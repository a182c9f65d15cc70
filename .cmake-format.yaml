format:
  line_width: 110
  tab_size: 2
lint:
  function_pattern: "[a-z_][a-z0-9_]*"
  macro_pattern: "[a-z_][a-z0-9_]*"
  # A variable that stands for a keyword or a property carries its name: arg_NAME, its_COMPILER.
  local_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  private_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  public_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  argument_var_pattern: "[A-Za-z_][A-Za-z0-9_]*"
  max_branches: 15
