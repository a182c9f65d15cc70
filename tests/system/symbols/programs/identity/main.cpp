#include "work.h"

namespace {

struct Local {
  Local() { WORK(); }
  void touch() { WORK(); }
  void touch() const { WORK(); }
};

}  // namespace

static void overloaded(int) { WORK(); }
static void overloaded(const char*) { WORK(); }

template <typename Type>
static void instance() {
  for (unsigned byte = 0; byte < sizeof(Type); ++byte) WORK();
}

template <typename Function>
void invoke(Function function, int times) {
  for (int time = 0; time < times; ++time) function();
}

[[gnu::noinline]] static int cloned(const int* value, int constant, int /*unused*/) {
  WORK();
  return *value + constant;
}

struct First {
  virtual ~First() = default;
};
struct Second {
  virtual void through_thunk() = 0;
  virtual ~Second() = default;
};
struct Both : First, Second {
  void through_thunk() override { WORK(); }
  ~Both() override { WORK(); }
};

#define TWO_LAMBDAS()        \
  invoke([] { WORK(); }, 3); \
  invoke([] { SPIN(8'400'000); }, 4)

int main(int count, char** /*arguments*/) {
  Local local;
  local.touch();
  for (int time = 0; time < 2; ++time) static_cast<const Local&>(local).touch();
  overloaded(1);
  for (int time = 0; time < 2; ++time) overloaded("");
  instance<char>();
  for (int time = 0; time < 2; ++time) instance<short>();
  invoke([] { WORK(); }, 1);
  invoke([] { WORK(); }, 2);
  TWO_LAMBDAS();

  Second* volatile second = new Both;
  second->through_thunk();
  delete second;

  call_first_twin();
  call_second_twin();
  call_made();
  in_both_modules();
  static_in_header();
  return cloned(&count, 5, 0) == 0;
}
