"""perf.data files with samples exactly where a test wants them, and binutils' view of a binary."""

import json
import re
import struct
from collections import namedtuple
from pathlib import Path

from consumer import ROOT, cppbench, run

PROGRAMS = ROOT / "tests" / "system" / "symbols" / "programs"
LOAD_BIAS = 0x5500_0000_0000

Mapping = namedtuple("Mapping", "start size offset path build_id")
Snapshot = namedtuple("Snapshot", "registers stack")  # the registers are in perf's order
Listed = namedtuple("Listed", "address size text")

REGISTER_MASKS = {"x86_64": 0xFF01FF, "aarch64": (1 << 33) - 1, "armv7l": 0xFFFF, "i686": 0x1FF}


def build_id(binary):
    found = re.search(r"Build ID: (\w+)", run("readelf", "-n", binary).stdout)
    return found[1] if found else ""


def code_mappings(binary, bias=LOAD_BIAS, path=None):
    """The executable segments, rounded to pages as the loader maps them."""
    segments = re.findall(r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R.E", run("readelf", "-lW", binary).stdout)
    numbers = [[int(field, 16) for field in segment] for segment in segments]
    return [Mapping(bias + address - offset % 4096, size + offset % 4096, offset - offset % 4096,
                    str(path or binary), build_id(binary)) for offset, address, size in numbers]


def listing(binary, tools=""):
    """Each function's instructions by its symbol, as objdump decodes them."""
    syntax = [] if tools else ["-Mintel", "--insn-width=15"]
    sizes = {int(address, 16): int(size, 16) for address, size in
             re.findall(r"^(\w+) (\w+) [tTwW] ", run(tools + "nm", "-S", binary).stdout, re.M)}
    functions = {}
    for block in run(tools + "objdump", "-dz", *syntax, binary).stdout.split("\n\n"):
        if head := re.match(r"(\w+) <(.*)>:\n", block):
            start = int(head[1], 16)
            rows = [Listed(int(address, 16), len(code.replace(" ", "")) // 2, text)
                    for address, code, text in re.findall(r"^ *(\w+):\t(.*?)\t(.*)", block, re.M)]
            functions[f"{head[2]}#{start:x}" if head[2] in functions else head[2]] = [
                row for row in rows if start not in sizes or row.address < start + sizes[start]]
    return functions


def _record(kind, body, misc=2):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, len(body) + 8) + body


def _sample(sample, architecture):
    head = struct.pack("<QIIQ", sample if isinstance(sample, int) else 0, 1, 1, 1000)
    if isinstance(sample, int):
        return _record(9, head)
    abi = 2 if architecture.endswith("64") else 1
    stack = sample.stack + bytes(-len(sample.stack) % 8)
    return _record(9, head + struct.pack(f"<{len(sample.registers) + 2}Q", abi, *sample.registers, len(stack))
                   + stack + struct.pack("<Q", len(sample.stack)))


def write_perf_data(file, mappings, samples, architecture="x86_64"):
    """The samples are all addresses or all Snapshots."""
    fields = 0x103 if isinstance(samples[0], int) else 0x3103  # ip, tid, period; registers, stack
    attributes = struct.pack("<IIQQQ48xQI20x", 1, 112, 0, 1000, fields, REGISTER_MASKS[architecture], 65528)
    data = b""
    for mapping in mappings:
        identity = bytes.fromhex(mapping.build_id)
        data += _record(10, struct.pack("<IIQQQB3x20sII", 1, 1, *mapping[:3], len(identity), identity, 5, 2)
                        + mapping.path.encode() + b"\0", misc=2 | 1 << 14)
    data += b"".join(_sample(sample, architecture) for sample in samples)
    start = 104 + len(attributes) + 16
    header = struct.pack("<8s8Q4Q", b"PERFILE2", 104, start - 104, 104, start - 104, start, len(data), 0, 0,
                         1 << 6, 0, 0, 0)
    feature = struct.pack("<QQI64s", start + len(data) + 16, 68, 64, architecture.encode())
    Path(file).write_bytes(header + attributes + bytes(16) + data + feature)


def import_samples(report, mappings, samples, *options, architecture="x86_64", **run_options):
    """Makes a report folder from the samples, and returns its profile."""
    recording = Path(f"{report}.data")
    write_perf_data(recording, mappings, samples, architecture)
    cppbench("import", recording, "-o", report, *options, **run_options)
    return json.loads((Path(report) / "profile.json").read_text())


def annotation(report, function, *options):
    return json.loads(cppbench("annotate", report, function, "--json", *options).stdout)


def call_paths(nodes, above=()):
    """Each node of a profile's tree, with the nodes from the root down to it."""
    for node in nodes:
        yield above + (node,)
        yield from call_paths(node["children"], above + (node,))


def operation(text):
    """An x86 or AArch64 mnemonic, without the differences of spelling between objdump and Capstone."""
    prefixes = {"bnd", "notrack", "lock", "rep", "repz", "repe", "repnz", "repne", "data16", "cs", "ds"}
    if re.match(r"xchg +ax, ?ax", text):
        return "nop"
    word = next((word for word in text.split() if word not in prefixes), text)
    if re.fullmatch(r"(stos|movs|scas|lods|cmps)[bwdq]?", word) and re.search(r"\[[re][sd]i\]", text):
        return word[:4]
    return {"b.cs": "b.hs", "b.cc": "b.lo", "movz": "mov", "movn": "mov", "fwait": "wait"}.get(word, word)
