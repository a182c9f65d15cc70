"""A program that outlasts MAX_TIME is started once for each pass, and its user need not wait to learn something."""

import json

import pytest

from consumer import Consumer, cppbench, function

SOURCE = """
    #include <stdio.h>
    #include <string.h>
    #include <time.h>
    #include <unistd.h>

    volatile long sink;
    __attribute__((noinline)) void work(void) { for (long step = 0; step < 50000000; ++step) sink = step; }
    __attribute__((noinline)) void fill_cache(void) { for (long step = 0; step < 50000000; ++step) sink = -step; }
    __attribute__((noinline)) void tick(void) { ++sink; }

    int main(int count, char** words) {
      FILE* starts = fopen(words[2], "a");
      const int is_first = ftell(starts) == 0;
      fputc('x', starts);
      fclose(starts);
      if (strcmp(words[1], "cache") == 0 && is_first) fill_cache(), sleep(2);
      if (strcmp(words[1], "deadline") != 0) return work(), 0;
      while (clock() < CLOCKS_PER_SEC / 4) for (int round = 0; round < 100000; ++round) tick();
    }
    """


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("long")).write("long.c", SOURCE)
    project.lists("add_executable(long long.c)\ncppbench_add(long)", "C").configure()
    return project


def profiled(project, case, *options):
    """The output, the profile and the number of starts. The timer sampler never asks for a second try."""
    starts = project.build / f"{case}.starts"
    output = cppbench("profile", "-B", project.build, "long", "--name", case, "--max-time", "0.002",
                      "--sampler", "timer", *options, "--", case, starts).stdout
    return output, json.loads((project.report(case) / "profile.json").read_text()), len(starts.read_text())


def test_one_start_for_each_pass_and_hot_spots_after_the_first(project):
    output, profile, starts = profiled(project, "plain")
    passes = [name for name, outcome in profile["passes"].items() if outcome["status"] == "done"]
    assert starts == len(passes) + 1 and len(passes) >= 4
    early, _ = output.split(f"Still to come: {starts - 1} runs (timing, counts")
    assert "Hot spots so far" in early and "% in work" in early
    assert function(profile, "work")["calls"] == 1 and profile["same_work"]


def test_a_first_run_that_fills_a_cache_is_not_the_profile(project):
    _, profile, _ = profiled(project, "cache", "--passes", "samples")
    assert "fill_cache" not in [entry["name"] for entry in profile["functions"]]


def test_work_until_a_deadline_is_noticed_without_a_second_count(project):
    _, profile, starts = profiled(project, "deadline", "--passes", "samples,counts")
    assert starts == 3 and not profile["same_work"]
