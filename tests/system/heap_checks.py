"""The right figures for heap/project/habits.cpp, on any machine and under any allocator."""

from consumer import function

MIB = 1 << 20

# Allocations and bytes of one call. The program makes ten.
HABITS = {"by_malloc": (1, 11), "by_calloc": (1, 36), "by_realloc": (2, 1313), "by_aligned_alloc": (1, 128),
          "by_memalign": (1, 14), "by_strdup": (1, 16), "by_new": (1, 4), "by_array_new": (1, 17),
          "by_empty_new": (1, 0), "by_nothrow_new": (1, 18), "by_aligned_new": (1, 19),
          "by_aligned_nothrow_new": (1, 20), "by_posix_memalign": (1, 21), "by_pointer": (1, 22),
          "by_library": (1, 101), "leaks": (1, 1000)}
ONCE = {"fails": 24, "realigns_its_stack": 25, "hands_over": 26, "Global::Global": 27}


def heap_of(profile, name):
    return function(profile, name)["heap"]


def asked(profile, name):
    heap = heap_of(profile, name)
    return heap["allocations"], heap["allocated_bytes"]


def users(profile, figure):
    """The user's functions that have some of a figure, by their names without parameters."""
    return {f["name"].split("(")[0]: f["heap"][figure] for f in profile["functions"]
            if f["category"] == "user" and f["heap"][figure]}


def check_habits(profile):
    assert profile["passes"]["heap"] == {"status": "done", "reason": None}
    assert {name: asked(profile, name) for name in HABITS} == {
        name: (10 * count, 10 * size) for name, (count, size) in HABITS.items()}
    assert {name: asked(profile, name) for name in ONCE} == {name: (1, size) for name, size in ONCE.items()}
    assert "optimised_away" not in users(profile, "allocations")

    # 64 numbers, and a vector of 1, 2, 4 and so on up to 64, of which all but the last are outgrown.
    assert heap_of(profile, "grows")["allocations"] == 10 * (64 + 7)
    assert 10 * 6 <= heap_of(profile, "grows")["short_lived"] <= 10 * (6 + 5)

    assert users(profile, "peak_bytes") == {
        "holds_most": 8 * MIB, "holds_some": 4 * MIB, "leaks": 10_000, "Global::Global": 27}
    assert heap_of(profile, "leaks")["leaked_bytes"] == profile["heap"]["leaked_bytes"] == 10_000
    for figure in ("allocations", "allocated_bytes", "peak_bytes", "leaked_bytes", "short_lived"):
        assert sum(f["heap"][figure] for f in profile["functions"]) == profile["heap"][figure]
        assert sum(root["heap_total"][figure] for root in profile["tree"]) == profile["heap"][figure]

    main = next(root for root in profile["tree"] if root["name"].startswith("main"))
    assert {child["name"].split("(")[0] for child in main["children"]} >= {*HABITS, "realigns_its_stack"}
