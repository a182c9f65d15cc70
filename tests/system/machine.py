"""What this machine permits, asked of the kernel itself.

A test that is skipped because of the product's own output would also be skipped when the product is broken.
"""

import ctypes
import os
import platform
import socket
import struct
from pathlib import Path

import pytest

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
SOFTWARE, CPU_CLOCK = 1, 0
EXCLUDE_KERNEL, EXCLUDE_HYPERVISOR = 1 << 5, 1 << 6


def perf_opens(with_kernel):
    """Whether this process may sample its own CPU time."""
    if platform.machine() not in PERF_EVENT_OPEN:
        return False
    size, period = 64, 1_000_000_000
    flags = EXCLUDE_HYPERVISOR | (0 if with_kernel else EXCLUDE_KERNEL)
    attributes = struct.pack("=2I5Q16x", SOFTWARE, size, CPU_CLOCK, period, 0, 0, flags)
    this_process, any_cpu, no_group, no_flags = map(ctypes.c_long, (0, -1, -1, 0))
    descriptor = ctypes.CDLL(None).syscall(ctypes.c_long(PERF_EVENT_OPEN[platform.machine()]), attributes,
                                           this_process, any_cpu, no_group, no_flags)
    if descriptor >= 0:
        os.close(descriptor)
    return descriptor >= 0


def require_perf(with_kernel=False):
    if not perf_opens(with_kernel):
        pytest.skip("perf_event_open is refused" + (", or may not sample the kernel" if with_kernel else ""))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def require_tracing_of_strangers():
    scope = Path("/proc/sys/kernel/yama/ptrace_scope")
    if scope.exists() and int(scope.read_text()) > (2 if os.geteuid() == 0 else 0):
        pytest.skip("Yama lets this user trace only descendants")
