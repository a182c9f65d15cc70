"""Catch2's BENCHMARKs become cases, with no change to the source."""

from case_suites import check_parts, statuses


def test_benchmarks_are_cases_hidden_ones_too(suites):
    cases = suites.cases("bench", "catch")
    assert sorted(cases) == ["first/twin", "parts", "second/twin", "steady"] and statuses(cases) == {}
    for name, factor in [("first/twin", 1), ("second/twin", 4), ("parts", 4)]:
        assert 0.5 < cases[name].time_ns / (factor * cases["steady"].time_ns) < 2, name


def test_the_users_filter_holds(suites):
    assert sorted(suites.cases("bench", "catch", "--", "first")) == ["steady", "twin"]
    assert "ran no case" in suites.command("bench", "catch", "--", "nothing", status=2)


def test_failures_are_named_and_the_rest_is_measured(suites):
    cases = suites.cases("bench", "catch", env={"CHANGED": "1"}, status=2)
    assert statuses(cases) == {"bad throw": "failed", "bad crash": "failed", "[outside the cases]": "failed"}
    assert "no such file" in cases["bad throw"].entry["message"]
    assert "CHECK_FALSE" in cases["[outside the cases]"].entry["message"]
    assert len(cases["after the throw"].bench["samples_ns"]) == len(cases["steady"].bench["samples_ns"]) == 5


def test_a_profile_is_of_what_the_meter_measures(newest):
    check_parts(newest.cases("profile", "catch", CASES="parts", MAX_TIME=2, SAMPLES=200)["parts"].profile)


def test_a_project_is_offered_only_the_headers_that_it_has(consumer):
    consumer.write("main.cpp", """
        #if __has_include(<catch_amalgamated.hpp>) || __has_include(<catch.hpp>)
        #error an adapter stands for a header that is not there
        #endif
        int main() {}
        """).lists("add_executable(plain main.cpp)\ncppbench_add(plain)\n").configure()
    assert len(consumer.bench("plain")["samples_ns"]) == 3
