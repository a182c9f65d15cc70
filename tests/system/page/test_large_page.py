import json

from page_browser import node
from page_large import profile_large_program


def test_a_profile_of_100000_nodes_gives_a_small_page_that_draws(tmp_path):
    page, nodes = profile_large_program(tmp_path, width=10, samples=2000)
    assert nodes > 100_000
    assert page.stat().st_size < 10_000_000
    assert len(json.loads(node("time_views.js", page, 1))) == 5
