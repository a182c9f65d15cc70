// Fails unless it is optimised, and finds its data and plugins around its executable.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>

extern "C" {
int in_objects(int);
int in_hidden(int);
int in_archive(int);
int in_shared(int);
}
int generated(int);
int vendored(int);

using Part = int (*)(int);

static const char* beside(const char* name) {
  static char path[8192];
  char self[4096] = "";
  ssize_t end = readlink("/proc/self/exe", self, sizeof self - 1);
  while (end > 0 && self[end] != '/') --end;
  std::snprintf(path, sizeof path, "%.*s/%s", static_cast<int>(end), self, name);
  return path;
}

static Part plugin(const char* file, const char* function) {
  void* library = dlopen(beside(file), RTLD_NOW);
  return library != nullptr ? reinterpret_cast<Part>(dlsym(library, function)) : nullptr;
}

int main() {
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__)
  return 3;
#endif
  const char* const files[] = {"beside.txt", "copied.txt", "../dist/README"};
  for (const char* file : files) {
    if (access(beside(file), R_OK) != 0) return 4;
  }
  const Part parts[] = {in_objects,
                        in_hidden,
                        in_archive,
                        in_shared,
                        generated,
                        vendored,
                        plugin("libmodule.so", "in_module"),
                        plugin("libloaded.so", "in_loaded")};
  int sum = 0;
  for (const Part part : parts) {
    if (part == nullptr) return 5;
    for (int call = 0; call < 7; ++call) sum = part(sum);
  }
  return sum == 56 ? 0 : 6;
}
