# Stands in for the helper where it cannot work. It fails, so that a gate never passes without having run.

message(FATAL_ERROR "CppBench is not supported here: ${REASON}.")
