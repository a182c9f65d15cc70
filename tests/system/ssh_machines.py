"""Machines behind a real sshd, which ssh starts as its ProxyCommand. Nothing listens on any port."""

import os
import pwd
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from consumer import program, run


class SshMachines:
    """Keys, known hosts and configurations in one folder. The user's own are not read."""

    def __init__(self, folder):
        self.sshd = shutil.which("sshd", path="/usr/sbin:/usr/bin") or pytest.skip("sshd is not installed")
        if os.geteuid() == 0 and run("unshare", "--mount", "true", status=None).returncode != 0:
            pytest.skip("root's sshd needs a /run of its own, and namespaces are refused")
        if not any(user.pw_uid == os.geteuid() and user.pw_shell.endswith("sh") for user in pwd.getpwall()):
            pytest.skip("this account has no login shell")
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        for key in ("host_key", "user_key"):
            run(program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key)
        (self.folder / "known_hosts").write_text("trusted " + (self.folder / "host_key.pub").read_text())
        self.log = self.folder / "connections"
        self.log.touch()
        self.config = self.folder / "config"
        self.config.write_text("")
        self.command = shlex.join([program("ssh"), "-F", str(self.config)])

    def add(self, name, login='exec sh -c "$SSH_ORIGINAL_COMMAND"', as_root="", options=()):
        """Returns the machine's home. `login` is the script that gets each session. For root, `as_root` runs in
        the connection's own mount namespace. `options` are lines of ssh's configuration, before the usual."""
        folder = self.folder / name
        home = folder / "the home"
        home.mkdir(parents=True)
        (folder / "login").write_text(f"export HOME={shlex.quote(str(home))}\n{login}\n")
        shutil.copy(self.folder / "user_key.pub", folder)
        is_root = os.geteuid() == 0
        # Another account cannot enter the tests' folders.
        shared = "/run" if is_root else folder
        (folder / "sshd_config").write_text(
            f"HostKey {self.folder}/host_key\nAuthorizedKeysFile {shared}/user_key.pub\nStrictModes no\n"
            f"PermitUserRC no\nSetEnv HOME={shared}\nForceCommand exec /bin/sh {shared}/login\n")
        own_run = f"mount -t tmpfs -o mode=755 run /run; mkdir /run/sshd; cp login user_key.pub /run\n{as_root}"
        (folder / "start").write_text(
            f"set -e; cd {folder}; echo {name} $$ >>{self.log}\n{own_run if is_root else ''}\n"
            f"exec {self.sshd} -i -E sshd.log -f {folder}/sshd_config\n")
        lines = [*options, f"ProxyCommand {'unshare --mount ' if is_root else ''}sh {folder}/start",
                 "HostKeyAlias trusted", f"UserKnownHostsFile {self.folder}/known_hosts",
                 "GlobalKnownHostsFile /dev/null", f"IdentityFile {self.folder}/user_key", "IdentityAgent none",
                 "BatchMode yes"]
        with self.config.open("a") as config:
            config.write("\n  ".join([f"Host {name}", *lines]) + "\n")
        return home

    def connections(self):
        """The machine and the sshd's process id of each connection so far."""
        return [(name, int(pid)) for name, pid in map(str.split, self.log.read_text().splitlines())]

    def drop_last_connection(self):
        """Kills its sshd, and the second one that serves an account other than root, but none of their sessions."""
        sshd = self.connections()[-1][1]
        for pid in [sshd, *run("pgrep", "--parent", sshd, "--exact", "sshd", status=None).stdout.split()]:
            os.kill(int(pid), signal.SIGKILL)
