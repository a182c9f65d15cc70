"""Random call graphs with recursion, throws, destructors, jumps and threads, and what running them counts."""

import random
from collections import Counter

PRELUDE = """\
#include <pthread.h>
#include <setjmp.h>
#include "case.h"

#define UNHOOKED __attribute__((no_instrument_function))
namespace {
thread_local jmp_buf* jump_target;

template <void (*kFunction)(int)>
UNHOOKED void* guarded(void* fuel) {
  try {
    kFunction(static_cast<int>(reinterpret_cast<long>(fuel)));
  } catch (int) {
  }
  return nullptr;
}

template <void (*kFunction)(int)>
struct OnExit {
  int fuel;
  UNHOOKED INLINED ~OnExit() { guarded<kFunction>(reinterpret_cast<void*>(fuel)); }
};

template <void (*kFunction)(int)>
UNHOOKED void in_threads(int fuel) {
  pthread_t threads[2];
  for (pthread_t& thread : threads)
    pthread_create(&thread, nullptr, guarded<kFunction>, reinterpret_cast<void*>(fuel));
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}
}  // namespace
"""


class Thrown(Exception):
    pass


class Jumped(Exception):
    pass


class Program:
    """Each function takes `fuel` and gives one less to its callees. Only the `jumping` ones run under a
    setjmp, since a jump may not pass a destructor."""

    FUEL = 7

    def __init__(self, seed, size=14):
        self.case = f"generated_{seed}"
        self.random = random.Random(seed)
        self.throwing = [f"s{seed}t{index}" for index in range(size)]
        self.jumping = [f"s{seed}j{index}" for index in range(size // 2)]
        self.kinds = {name: self.random.choice(["INLINED", "INLINED", "CALLED", "inline", "static"])
                      for name in self.throwing + self.jumping}
        self.bodies = {name: self.block(name, nesting=0) for name in self.kinds}
        self.roots = [name for name in self.throwing if self.kinds[name] != "INLINED"]

    def callee(self, caller, family, by_address=False):
        # Functions that must be inlined cannot form a cycle.
        def allowed(name):
            return self.kinds[name] != "INLINED" or not by_address and (
                self.kinds[caller] != "INLINED" or name > caller)
        return self.random.choice([name for name in family if allowed(name)] or [None])

    def block(self, name, nesting):
        size = self.random.randint(1, 3 if nesting else 4)
        statements = [self.statement(name, nesting) for _ in range(size)]
        return [statement for statement in statements if None not in statement]

    def statement(self, name, nesting):
        family = self.jumping if name in self.jumping else self.throwing
        weights = {"call": 10, "leave": 3, "large": 1}
        if family is self.throwing:
            weights.update({"guard": 2, "threads": 0.3, "try": 4 if nesting < 2 else 0})
        if nesting == 0 and self.kinds[name] == "CALLED":
            weights["setjmp"] = 5
        kind = self.random.choices(list(weights), list(weights.values()))[0]
        if kind == "leave":
            return ("jump" if family is self.jumping else "throw", self.random.randint(2, 4))
        if kind == "try":
            return (kind, self.block(name, nesting + 1), self.block(name, nesting + 1))
        if kind == "large":
            return (kind,)
        by_address = kind in ("guard", "threads")
        return (kind, self.callee(name, self.jumping if kind == "setjmp" else family, by_address))

    def source(self):
        lines = ["namespace app {"]
        lines += [f"{kind} void {name}(int fuel);" for name, kind in self.kinds.items()]
        lines += [f"{self.kinds[name]} void {name}(int fuel) {{ if (fuel == 0) return; {self.code(body)} }}"
                  for name, body in self.bodies.items()]
        calls = " ".join(f"guarded<app::{name}>(reinterpret_cast<void*>({self.FUEL} * yes));"
                         for name in self.roots)
        return "\n".join([*lines, "}", f"CASE({self.case}) {{ {calls} }}", ""])

    def code(self, block):
        patterns = {
            "call": "{0}(fuel - 1);",
            "throw": "if (fuel % {0} == 1) throw 1;",
            "jump": "if (fuel % {0} == 1) longjmp(*jump_target, 1);",
            "large": "{{ LARGE_FRAME(); }}",
            "guard": "OnExit<{0}> guard{index}{{fuel - 1}};",
            "threads": "if (fuel > 4) in_threads<{0}>(fuel - 1);",
            "try": "try {{ {0} }} catch (int) {{ {1} }}",
            "setjmp": "{{ jmp_buf here; jmp_buf* outer = jump_target; jump_target = &here;"
                      " if (setjmp(here) == 0) {0}(fuel - 1); jump_target = outer; }}",
        }
        return " ".join(
            patterns[kind].format(*(map(self.code, operands) if kind == "try" else operands), index=index)
            for index, (kind, *operands) in enumerate(block))

    def expected_tree(self):
        """In the form of Recording.tree()."""
        self.tree = Counter()
        for name in self.roots:
            self.guarded(name, self.FUEL, ())
        return dict(self.tree)

    def guarded(self, name, fuel, path):
        try:
            self.call(name, fuel, path)
        except Thrown:
            pass

    def call(self, name, fuel, path):
        recursive = name in path
        self.tree[" ".join([*path, "^" * recursive + name])] += 1
        if fuel > 0:
            self.execute(self.bodies[name], fuel, path[:path.index(name) + 1] if recursive else (*path, name))

    def execute(self, block, fuel, path):
        guards = []
        try:
            for kind, *operands in block:
                if kind == "guard":
                    guards.append(operands[0])
                else:
                    self.step(kind, operands, fuel, path)
        finally:
            for name in reversed(guards):
                self.guarded(name, fuel - 1, path)

    def step(self, kind, operands, fuel, path):
        if kind == "call":
            self.call(operands[0], fuel - 1, path)
        elif kind in ("throw", "jump") and fuel % operands[0] == 1:
            raise Thrown if kind == "throw" else Jumped
        elif kind == "threads" and fuel > 4:
            for _ in range(2):
                self.guarded(operands[0], fuel - 1, ())
        elif kind == "try":
            try:
                self.execute(operands[0], fuel, path)
            except Thrown:
                self.execute(operands[1], fuel, path)
        elif kind == "setjmp":
            try:
                self.call(operands[0], fuel - 1, path)
            except Jumped:
                pass


def write_programs(path, seeds):
    programs = {seed: Program(seed) for seed in seeds}
    path.write_text(PRELUDE + "".join(program.source() for program in programs.values()))
    return programs
