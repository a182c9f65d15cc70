"""report.html and index.html. The *.test.js files beside this one click through them in a browser."""

import re

import pytest

from consumer import cppbench
from page_browser import node


@pytest.mark.parametrize("browser", ["chromium", "firefox-esr"])
def test_in_the_browser(browser, reports):
    assert re.search(r"\bpass [1-9]", node("suite.js", browser=browser, env={"REPORTS": str(reports)}))


def test_users_text_cannot_end_or_open_an_element(reports):
    page = (reports / "scene" / "report.html").read_text()
    assert "onerror=alert(1)" in page
    assert page.count("<script") == page.count("</script") == 3
    assert "<!--" not in page and "<img" not in page


def test_the_index_needs_a_build_tree(tmp_path):
    assert "not a build tree" in cppbench("index", "-B", tmp_path, status=2).stdout
    assert list(tmp_path.iterdir()) == []
