"""What the tests of benchmarks, the gate and their exports share."""

import json
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import jsonschema

from consumer import ROOT

PROGRAMS = Path(__file__).resolve().parent / "bench" / "programs"
STORED_REPORT = ROOT / "tests" / "fixtures" / "format-1"


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def load_valid(path):
    """Reads bench.json, history.json or diff.json, and holds it to its published schema."""
    data = json.loads(path.read_text(), parse_constant=refuse_constant)
    schema = ROOT / "docs" / "schemas" / f"{path.stem}.schema.json"
    jsonschema.validate(data, json.loads(schema.read_text()))
    return data


def render_markdown(text):
    """The elements that GitHub would show."""
    html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"], input=text,
                          capture_output=True, encoding="utf-8", check=True).stdout
    return ElementTree.fromstring(f"<body>{html}</body>")


def table_rows(page):
    return [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]
