"""A real profile with more than 100,000 tree nodes."""

import json
import random
from pathlib import Path

from consumer import Consumer

LEVELS = 5
CALLEES = 10


def source(width: int) -> str:
    """Each function calls ten of the next level, which gives 111,110 calling contexts."""
    choose = random.Random(6)

    def body(level: int) -> str:
        if level == LEVELS:
            return "for (int i = 0; i < 500; ++i) sink = sink + 1;"
        callees = choose.sample(range(width), CALLEES)
        return "".join(f"pipeline::transform_records_{level}_{index}(); " for index in callees) + "sink = 0;"

    lines = ["volatile unsigned sink;"]
    for level in reversed(range(LEVELS)):
        lines += [f"namespace pipeline {{ [[gnu::noinline]] void transform_records_{level}_{index}() "
                  f"{{ {body(level + 1)} }} }}" for index in range(width)]
    return "\n".join([*lines, f"int main() {{ {body(0)} }}\n"])


def profile_large_program(folder: Path, width: int, samples: int) -> tuple[Path, int]:
    """Returns the page, and the number of nodes in the profile's tree."""
    project = Consumer(folder).lists("add_executable(large large.cpp)\ncppbench_add(large)\n")
    project.write("large.cpp", source(width)).configure()
    project.make("profile_large", RUNS=3, PASSES="samples,counts", SAMPLES=samples)
    pending = json.loads((project.report("large") / "profile.json").read_text())["tree"]
    nodes = 0
    while pending:
        nodes += 1
        pending += pending.pop()["children"]
    return project.report("large") / "report.html", nodes
