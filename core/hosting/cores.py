"""How many cores this process may really use. `os.cpu_count` ignores a container's quota."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

# Linux's control groups, version 2 and version 1. The files hold a quota and its period.
QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores(control_group: Path = Path("/sys/fs/cgroup")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in QUOTA_FILES:
        with suppress(OSError):
            quota, period = " ".join((control_group / name).read_text() for name in names).split()
            if quota.isdigit():  # no limit is "max" or -1
                return min(cores, math.ceil(int(quota) / int(period)))
    return cores


def lower_thread_priority() -> None:
    """So that a tap never waits for a core behind a solver. Only Linux sets this for each thread."""
    if sys.platform == "linux":
        os.nice(5)
