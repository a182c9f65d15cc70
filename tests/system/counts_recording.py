"""Runs an instrumented program without the agent, and reads its counts without the helper."""

import functools
import re
import struct
from collections import Counter
from pathlib import Path

from consumer import run

CELL, HEADER_CELLS = 32, 4
MODULE, FUNCTION, CONTEXT = 1, 3, 4
THREAD_ROOT, UNKNOWN_PARENT = 0, 1
CONTROL = struct.Struct("=6IB15x2i2I5Q3Q")
CONTROL_MAGIC = 0x43424302
COUNTS_PASS, HEAP_PASS = 3, 5


def run_with_probe(command, folder, pass_number, settings=(), **options):
    folder.mkdir(parents=True)
    text = b"\0".join([bytes(folder), *(setting.encode() for setting in settings), b"", b""])
    size = CONTROL.size
    control = CONTROL.pack(CONTROL_MAGIC, size + len(text), size, 0, 0, 0, pass_number, *[0] * 12)
    (folder / "control").write_bytes(control + text)
    env = {"CPPBENCH_PROBE": str(folder / "control"), **options.pop("env", {})}
    return run(*command, env=env, cwd=folder, timeout=120, **options)


def record(command, folder, settings=(), **options):
    """Returns the result of the command, and its Recording."""
    return run_with_probe(command, folder, COUNTS_PASS, settings, **options), Recording(folder)


@functools.lru_cache(maxsize=None)
def symbols_of(path):
    """Demangled names by address, less the parts that GCC splits off a function and the helper discounts."""
    names = {}
    if not Path(path).exists():  # it lies in an emulator's root
        return names
    thumb_bit = int(" ARM\n" in run("readelf", "--file-header", path).stdout)
    plain, demangled = (run("readelf", "--syms", "--wide", *more, path).stdout.splitlines()
                        for more in ([], ["-C"]))
    for symbol, line in zip(plain, demangled):
        fields = line.split(None, 7)
        if len(fields) == 8 and fields[3] == "FUNC" and fields[6] != "UND":
            if not symbol.endswith(("D0Ev", ".actor", ".destroy")):
                names.setdefault(int(fields[1], 16) & ~thumb_bit, fields[7])
    return names


def short_name(symbol):
    """`Root::~Root` for `app::Root::~Root()`, and None outside the namespace `app`."""
    match = re.match(r"(?:\w+ )*app(?:::|_)([^(]*)", symbol)
    return match and match[1]


class Recording:
    def __init__(self, folder):
        self.data = (folder / "counts").read_bytes()
        _, _, self.used_cells, _, _, self.limit_reached, self.deepest, _, self.lost = struct.unpack_from(
            "=8IQ", self.data)
        run_state = CONTROL.unpack_from((folder / "control").read_bytes())[7:]
        self.narrowed, self.ended = run_state[2], run_state[5] != 0
        self.contexts = {}
        for index in range(HEADER_CELLS, HEADER_CELLS + self.used_cells):
            kind, parent, function, outside, inside = struct.unpack_from("=B3x2I4x2Q", self.data, index * CELL)
            if kind == CONTEXT:
                self.contexts[index] = (parent, function, inside + (0 if self.narrowed else outside))

    @functools.lru_cache(maxsize=None)
    def place(self, function):
        """The function's module, its address and its symbol."""
        module, address = struct.unpack_from("=4xIQ", self.data, function * CELL)
        size, = struct.unpack_from("=4xI", self.data, module * CELL)
        cells = range((module + 1) * CELL, len(self.data), CELL)
        text = b"".join(self.data[at + 1:at + CELL] for at in cells[:size // (CELL - 1) + 1])
        path = text[:size].decode()
        return Path(path).name, address, symbols_of(path).get(address, "")

    def name(self, function):
        return short_name(self.place(function)[2])

    def calls(self, key=None):
        """Calls by short name, or by `key` of the function's place."""
        totals = Counter()
        for _, function, calls in self.contexts.values():
            if self.name(function):
                totals[key(self.place(function)) if key else self.name(function)] += calls
        return dict(totals)

    def tree(self):
        """Calls by context, as in "a b ^a" for a call from b back to a. Only the namespace `app` is shown."""
        paths = {THREAD_ROOT: [], UNKNOWN_PARENT: ["?"]}
        on_stack = {THREAD_ROOT: set(), UNKNOWN_PARENT: set()}
        totals = Counter()
        for index, (parent, function, calls) in self.contexts.items():
            name = self.name(function)
            on_stack[index] = on_stack[parent] | {function}
            paths[index] = paths[parent] + (["^" * (function in on_stack[parent]) + name] if name else [])
            if name and calls:
                totals[" ".join(paths[index])] += calls
        return dict(totals)
