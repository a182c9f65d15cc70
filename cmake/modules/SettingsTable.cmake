# Reads runtime/format/settings.def and passes.def, which the helper compiles, into global properties:
#
#   _CPPBENCH_SETTINGS       the names of the settings
#   _CPPBENCH_LIST_SETTINGS  those that take a list
#   _CPPBENCH_SETTING:<name> its section, what it accepts, its default and its help
#   _CPPBENCH_RULE:<kind>    a pattern, what an error asks for and, for a number, the least and the most

# Sets `out` to the rows of a table, each as its macro and its fields with tabs between them.
function(_cppbench_read_rows out file)
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../runtime/format/${file}" text)
  string(REGEX MATCHALL "\n[A-Z]+\\((\"[^\"]*\"|[^\")])*\\)" rows "${text}")
  set(result "")
  foreach(row IN LISTS rows)
    string(REGEX MATCHALL "\"[^\"]*\"|[^\"(), \n]+" fields "${row}")
    list(JOIN fields "\t" fields)
    string(REPLACE "\"" "" fields "${fields}")
    list(APPEND result "${fields}")
  endforeach()
  set(${out} "${result}" PARENT_SCOPE)
endfunction()

# Defines a kind whose values are the words of `choices`, which is written as a|b|c.
function(_cppbench_define_choice kind choices)
  string(REGEX REPLACE "[|]([^|]*)$" " or \\1" wanted "${choices}")
  string(REPLACE "|" ", " wanted "${wanted}")
  set_property(GLOBAL PROPERTY "_CPPBENCH_RULE:${kind}" "${choices}" "${wanted}")
endfunction()

# Defines a setting, and its kind if the row spells that out.
function(_cppbench_define_setting name section accepts fallback help)
  set_property(GLOBAL APPEND PROPERTY _CPPBENCH_SETTINGS ${name})
  set_property(GLOBAL PROPERTY _CPPBENCH_SETTING:${name} "${section};${accepts};${fallback};${help}")
  string(REPLACE ",..." "" kind "${accepts}")
  if(NOT kind STREQUAL accepts)
    set_property(GLOBAL APPEND PROPERTY _CPPBENCH_LIST_SETTINGS ${name})
  endif()
  if(kind MATCHES "^([0-9]+)[.][.]([0-9]+)$")
    set_property(GLOBAL PROPERTY "_CPPBENCH_RULE:${kind}" "[0-9]+"
                 "a whole number from ${CMAKE_MATCH_1} to ${CMAKE_MATCH_2}" ${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
  elseif(kind MATCHES "[|]")
    _cppbench_define_choice("${kind}" "${kind}")
  endif()
endfunction()

# Fills the properties, once.
function(_cppbench_read_settings_table)
  get_property(done GLOBAL PROPERTY _CPPBENCH_SETTINGS SET)
  if(done)
    return()
  endif()
  _cppbench_read_rows(passes passes.def)
  list(TRANSFORM passes REPLACE "^PASS\t([^\t]+).*" "\\1")
  list(JOIN passes "|" passes)
  _cppbench_define_choice(PASS "${passes}|all")

  _cppbench_read_rows(rows settings.def)
  foreach(row IN LISTS rows)
    string(REPLACE "\t" ";" fields "${row}")
    list(POP_FRONT fields row_type name)
    if(row_type STREQUAL "NUMBER")
      list(POP_FRONT fields unit least most wanted)
      set(pattern "([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?")
      if(NOT unit STREQUAL "")
        string(APPEND pattern " ?(${unit})")
      endif()
      set_property(GLOBAL PROPERTY "_CPPBENCH_RULE:${name}" "${pattern}" "${wanted}" ${least} ${most})
    elseif(row_type STREQUAL "TEXT")
      set_property(GLOBAL PROPERTY "_CPPBENCH_RULE:${name}" "${fields}")
    elseif(row_type STREQUAL "SECTION")
      set(section "${name}")
    else()
      list(POP_FRONT fields member accepts fallback help)
      _cppbench_define_setting(${name} "${section}" "${accepts}" "${fallback}" "${help}")
    endif()
  endforeach()
endfunction()

_cppbench_read_settings_table()
