# Turns the preprocessor's list of macros in MACROS into the rows of a table in OUTPUT.
file(STRINGS "${MACROS}" definitions REGEX "^#define __(ARM_)?NR_[a-z_][a-z0-9_]* ")
list(FILTER definitions EXCLUDE REGEX "__NR_(syscalls|arch_specific_syscall) ")
list(TRANSFORM definitions REPLACE "^#define (__(ARM_)?NR_([a-z0-9_]+)) .*$" "{\\1, \"\\3\"},\n")
file(WRITE "${OUTPUT}" ${definitions})
