// Which function a call belongs to, and code that is hard to link.

#include <dlfcn.h>
#include <errno.h>

#include "../programs/vendor/vendor.h"
#include "case.h"
#include "shared.h"

extern "C" int app_uses_inlines(int value);

namespace app {

void other_file();

struct Root {
  Root() {}
  virtual ~Root() {}
};
struct Plain : Root {
  Plain() {}
  ~Plain() override {}
};
struct Side {
  virtual void act() = 0;
  virtual ~Side() = default;
};
struct Mixed : virtual Root, Side {
  Mixed() {}
  ~Mixed() override {}
  void act() override {}
};

// Their symbols differ as those of a destructor's twins do.
struct D2 {
  static void run() {}
};
struct D1 {
  static void run() { D2::run(); }
};

template <int>
CALLED void alike() {
  asm volatile("");
}
CALLED static void alike_one() { asm volatile(""); }
CALLED static void alike_two() { asm volatile(""); }

static void same_name() { asm volatile(""); }

std::size_t text(const char* letters) { return std::string(letters).append("!").size(); }

void kept() {}

using Floats = float __attribute__((vector_size(16)));

template <int kDepth>
CALLED double arguments(double scalar, Floats vector) {
  if constexpr (kDepth > 0) scalar = arguments<kDepth - 1>(scalar, vector);
  REQUIRE(errno == EDOM);
  return scalar + vector[3];
}

}  // namespace app

CASE(twins) {
  { app::Plain on_stack; }
  app::Root* volatile plain = new app::Plain;
  delete plain;
  app::Side* volatile mixed = new app::Mixed;
  mixed->act();
  delete mixed;
  app::D1::run();
}

CASE(identical_code) {
  app::alike<1>();
  app::alike_one();
  for (int round = 0; round < 2; ++round) {
    app::alike<2>();
    app::alike_two();
  }
}

CASE(same_name) {
  app::same_name();
  app::same_name();
  app::other_file();
}

CASE(library) {
  void (*volatile by_address)() = app::in_library;
  by_address();
  app::in_library();
  REQUIRE(app::text("abc") + app::library_text("ab") + app::Box<int>{1}.get() == 9);
}

CASE(inline_only) { REQUIRE(app_uses_inlines(3) == 24); }

CASE(excluded_path) { app::vendored(app::kept); }

// Enough functions for the hooks to grow their tables.
CASE(arguments_and_errno) {
  errno = EDOM;
  REQUIRE(app::arguments<39>(0.25, app::Floats{1, 2, 3, yes ? 0.5F : 0}) == 20.25);
}

static void* run_plugin(const char* name, int calls) {
  const std::string program = program_path;
  void* library = dlopen((program.substr(0, program.rfind('/') + 1) + name).c_str(), RTLD_NOW);
  REQUIRE(library != nullptr);
  void* entry = dlsym(library, "plugin_entry");
  for (int call = 0; call < calls; ++call) reinterpret_cast<void (*)()>(entry)();
  dlclose(library);
  return entry;
}

CASE(plugins) {
  const void* first = run_plugin("libplugin_a.so", 1);
  const void* second = run_plugin("libplugin_b.so", 2);
  run_plugin("libplugin_a.so", 4);
  puts(first == second ? "same address" : "other address");
}
