// Calls that end without returning.

#include <setjmp.h>
#include <signal.h>

#include "case.h"

void catch_without_hooks(void (*callback)(), int times);

namespace app {

CALLED void next() { LARGE_FRAME(); }
INLINED void inlined_next() {}

CALLED void thrower() {
  if (yes) throw 1;
}
CALLED void relay() { thrower(); }
CALLED void catcher() {
  try {
    relay();
  } catch (int) {
    next();
  }
  inlined_next();
}

INLINED void inlined_thrower() {
  if (yes) throw 1;
}
INLINED void inlined_catcher() {
  try {
    inlined_thrower();
  } catch (int) {
    next();
  }
}
CALLED void one_frame() {
  for (int round = 0; round < 3; ++round) {
    inlined_catcher();
    try {
      inlined_thrower();
    } catch (int) {
      inlined_next();
    }
  }
}

struct Guard {
  INLINED ~Guard() { next(); }
};
INLINED void inner_scope() {
  Guard guard;
  inlined_thrower();
}
INLINED void outer_scope() {
  Guard guard;
  inner_scope();
}
CALLED void scopes() {
  try {
    outer_scope();
  } catch (int) {
  }
}

CALLED void descend(int depth) {
  if (depth == 0) thrower();
  if (depth != 3) return descend(depth - 1);
  try {
    descend(depth - 1);
  } catch (int) {
  }
  next();
}

CALLED void through_foreign_code() {
  catch_without_hooks(relay, 3);
  next();
  catch_without_hooks(thrower, 3);
  inlined_next();
}

jmp_buf outer_target;
jmp_buf inner_target;

INLINED void inlined_jumper(jmp_buf target) {
  if (yes) longjmp(target, 1);
}
CALLED void jumper(jmp_buf target) { inlined_jumper(target); }
CALLED void inner_setter() {
  if (setjmp(inner_target) == 0) jumper(inner_target);
  next();
  jumper(outer_target);
}
CALLED void setter() {
  if (setjmp(outer_target) == 0) inlined_jumper(outer_target);
  inlined_next();
  if (setjmp(outer_target) == 0) inner_setter();
  next();
}

sigjmp_buf signal_target;

void jumping_handler(int) { siglongjmp(signal_target, 1); }
INLINED void raiser() { raise(SIGUSR1); }
CALLED void signal_setter() {
  signal(SIGUSR1, jumping_handler);
  if (sigsetjmp(signal_target, 1) == 0) raiser();
  next();
}

CALLED void pong(int depth);
CALLED void ping(int depth) {
  if (depth > 0) pong(depth - 1);
}
CALLED void pong(int depth) {
  inlined_next();
  ping(depth);
}

// It needs its tail call, which the exit hook takes away.
CALLED void count_down(long steps) {
  if (steps > 0 && yes) count_down(steps - 1);
}

}  // namespace app

CASE(exception) { app::catcher(); }
CASE(exception_in_one_frame) { app::one_frame(); }
CASE(destructors_while_unwinding) { app::scopes(); }
CASE(exception_in_recursion) { app::descend(5); }
CASE(exception_caught_without_hooks) { app::through_foreign_code(); }
CASE(jumps) { app::setter(); }
CASE(jump_from_handler) { app::signal_setter(); }
CASE(deep_recursion) { app::ping(50'000); }
CASE(stack_overflow) { app::count_down(20'000'000); }
