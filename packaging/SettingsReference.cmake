# Writes the rows of runtime/format/settings.def as text for the man page and for the manual.
#
#   cmake [-DPAGE=<file>] -P packaging/SettingsReference.cmake
#
# brings the tables at the end of docs/settings.md, or of that file, up to date.

cmake_policy(VERSION 3.22...4.1)
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/modules/SettingsTable.cmake")

# Sets `out` to the text of all settings. In the two templates, @section@, @name@, @flag@, @accepts@,
# @fallback@ and @help@ stand for a row's fields.
function(describe_settings out section_template setting_template)
  set(text "")
  set(previous "")
  get_property(names GLOBAL PROPERTY _CPPBENCH_SETTINGS)
  foreach(name IN LISTS names)
    get_property(row GLOBAL PROPERTY _CPPBENCH_SETTING:${name})
    list(POP_FRONT row section accepts fallback help)
    string(TOLOWER "--${name}" flag)
    string(REPLACE "_" "-" flag "${flag}")
    string(REPLACE "|" ", " accepts "${accepts}")
    set(template "${setting_template}")
    if(NOT section STREQUAL previous)
      string(PREPEND template "${section_template}")
    endif()
    string(CONFIGURE "${template}" entry @ONLY)
    string(APPEND text "${entry}")
    set(previous "${section}")
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Sets `out` to the settings in the man page's markup.
function(describe_settings_for_man out)
  set(term ".TP\n\\fB@flag@\\fR, \\fBCPPBENCH_@name@\\fR: \\fI@accepts@\\fR\n")
  describe_settings(text ".SS @section@\n" "${term}@help@. Default: @fallback@.\n")
  string(REPLACE " Default: ." "" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  if(NOT DEFINED PAGE)
    set(PAGE "${CMAKE_CURRENT_LIST_DIR}/../docs/settings.md")
  endif()
  set(head "| Setting | Flag | Value | Default | Meaning |\n|---|---|---|---|---|\n")
  describe_settings(tables "\n### @section@\n\n${head}"
                    "| `@name@` | `@flag@` | @accepts@ | @fallback@ | @help@. |\n")
  file(READ "${PAGE}" text)
  string(REGEX REPLACE "(\n<!--[^\n]*-->\n).*" "\\1" text "${text}")
  file(WRITE "${PAGE}" "${text}${tables}")
endif()
