"""The programs under agent/programs, and a conversation with the agent that bypasses the helper."""

import contextlib
import json
import shutil
import subprocess
import urllib.parse
from pathlib import Path

from consumer import HELPER, Consumer, run

PROGRAMS = Path(__file__).parent / "agent" / "programs"
AGENT = HELPER.resolve().parents[1] / "libexec" / "cppbench" / "cppbench-agent"
MS = 1_000_000


class Cases(Consumer):
    def __init__(self, folder, helper=HELPER):
        super().__init__(folder)
        self.helper = helper
        self.refuser = Path(folder) / "refuse"
        shutil.copytree(PROGRAMS, self.source)
        run("cc", PROGRAMS / "refuse.c", "-o", self.refuser)

    def refusing(self, what):
        """The start of a command line under which `perf`, `ptrace` or `both` fail with EPERM."""
        return [self.refuser, what] if what else []

    def command(self, verb, name, case, refuse=None, status=0, **settings):
        env = {"CASE": case, **{f"CPPBENCH_{key}": str(value) for key, value in settings.items()}}
        return run(*self.refusing(refuse), self.helper, verb, "-B", self.build, name, env=env, status=status,
                   **self.run_options())

    def run_options(self):
        return {}

    def timed(self, case, name="timed", **settings):
        self.command("bench", name, case, **{"RUNS": 1, "WARMUP": 0, **settings})
        return json.loads((self.report(name) / "bench.json").read_text())

    def sampled(self, case, **settings):
        defaults = {"RUNS": 1, "WARMUP": 0, "PASSES": "samples", "SAMPLES": 200, "MAX_TIME": 20}
        self.command("profile", "sampled", case, **{**defaults, **settings})
        return json.loads((self.report("sampled") / "profile.json").read_text())


class Conversation(contextlib.AbstractContextManager):
    def __init__(self, line_end="\n"):
        self.line_end = line_end
        self.process = subprocess.Popen([AGENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        start_new_session=True)
        assert self.process.stdout.readline() == b"@hello version=1\n"

    def __exit__(self, *_):
        self.process.stdin.close()
        self.process.wait(60)

    def send(self, verb, **fields):
        """A list gives its key once for each value."""
        words = [f"{key}={urllib.parse.quote(str(value))}" for key, values in fields.items()
                 for value in (values if isinstance(values, list) else [values])]
        self.process.stdin.write((" ".join([verb, *words]) + self.line_end).encode())
        self.process.stdin.flush()

    def define(self, executable, **fields):
        self.send("define", executable=executable, timeout_ns=600_000 * MS, **fields)

    def ask(self, verb, **fields):
        """The fields of each reply before the end marker."""
        self.send(verb, **fields)
        lines = iter(self.process.stdout.readline, b"@end\n")
        replies = []
        for line in lines:
            assert line, "the agent ended"
            fields = (word.split("=", 1) for word in line.decode().split()[1:])
            replies.append({key: urllib.parse.unquote(value) for key, value in fields})
        return replies
