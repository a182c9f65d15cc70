// Only preprocessed: see CMakeLists.txt.
#include <sys/syscall.h>
