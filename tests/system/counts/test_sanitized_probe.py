"""The probe itself under the sanitizers. A flag that is part of the compiler's name reaches it."""

from counts_cases import TREES, Build, Toolchain, assert_own_counts, tree


def sanitized(folder, flags, *options):
    flags = f"-fsanitize={flags};-fno-sanitize-recover=all"
    return Build(Toolchain(f"gcc;{flags}", f"g++;{flags}", "bfd", options=list(options)), folder)


def test_addresses_and_undefined_behaviour(tmp_path):
    # This also covers the thread keys that Android uses.
    build = sanitized(tmp_path, "address,undefined;-DCPPBENCH_THREAD_KEYS")
    options = {"env": {"ASAN_OPTIONS": "detect_leaks=0"}}
    for case, expected in TREES.items():
        if case != "deep_recursion":  # too deep for frames with red zones
            assert build.record(case, **options).tree() == tree(expected), case
    for program in build.generated.values():
        expected = {"library_constructor": 1, **program.expected_tree()}
        assert build.record(program.case, **options).tree() == expected
    assert_own_counts(build.record("signals", **options))
    limited = build.record("many_contexts", settings=["MAX_CONTEXTS=500"], **options)
    assert limited.calls()["both<0>"] == 2 ** 11


def test_data_races(tmp_path):
    build = sanitized(tmp_path, "thread", "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--wrap=_ZN8cppbench5probe5unmapEPvm")
    options = {"env": {"TSAN_OPTIONS": "halt_on_error=1"}}
    assert build.record("busy_threads", **options).tree() == tree(TREES["busy_threads"])
    assert build.record("racing_threads", **options).calls()["both<0>"] == 24 * 2 ** 8
    assert build.record("regions", **options).calls()["step"] == 14
