"""A frame that is larger than a sample's copy of the stack, as a buffer for reading files often is."""

from consumer import Consumer, function


def test_only_stacks_that_stay_cut_short_are_warned_of(tmp_path):
    project = Consumer(tmp_path)
    project.write("large.c", """
        __attribute__((noinline)) int fill(void) {
          volatile char buffer[1 << 21];
          for (unsigned i = 0; i < 100000000; ++i) buffer[i % sizeof buffer] = 0;
          return buffer[0];
        }
        int main(void) { return fill(); }
    """)
    project.lists("add_executable(large large.c)\ncppbench_add(large)\n", languages="C")
    project.configure()

    def is_warned(profile):
        assert profile["quality"]["truncated_stacks"] > 0
        return any("cut short" in warning for warning in profile["quality"]["warnings"])

    assert is_warned(project.profile("large", PASSES="samples", SAMPLES=50))
    completed = project.profile("large", PASSES="samples,counts", SAMPLES=50)
    assert not is_warned(completed)
    assert function(completed, "main")["total_samples"] >= function(completed, "fill")["total_samples"] > 0
