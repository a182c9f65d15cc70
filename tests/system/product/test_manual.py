"""The manual's first page works as it is written, and the links between pages lead somewhere."""

import json
import os
import re

from consumer import HELPER, LAUNCHERS, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def test_the_first_steps_lead_to_a_faster_program(tmp_path):
    env = {"PATH": f"{HELPER.parent}{os.pathsep}{os.environ['PATH']}", "CPPBENCH_HELPER": str(HELPER),
           "CppBench_DIR": str(ROOT / "cmake"), "CPPBENCH_MAX_TIME": "1", "GIT_CONFIG_GLOBAL": os.devnull,
           "GIT_AUTHOR_NAME": "Test", "GIT_COMMITTER_NAME": "Test", "EMAIL": "test@example.invalid", **LAUNCHERS}
    output = ""
    for language, text in BLOCK.findall((ROOT / "docs" / "first-steps.md").read_text()):
        if language in ("cpp", "cmake"):
            (tmp_path / ("distinct.cpp" if language == "cpp" else "CMakeLists.txt")).write_text(text)
        elif language == "diff":
            (tmp_path / "fix.diff").write_text(text)
            run("git", "apply", "fix.diff", cwd=tmp_path)
        else:
            commands = text if language == "sh" else "\n".join(re.findall(r"^\$ (.*)", text, re.M))
            output += run("sh", "-ec", commands, cwd=tmp_path, env=env).stdout
    assert "std::find(seen.begin()" in output and "100% tests passed" in output
    result = json.loads((tmp_path / "build/cppbench/reports/distinct/bench.json").read_text())
    assert result["comparison"]["verdict"] == "faster"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", BLOCK.sub("", page.read_text())):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
