"""The cores and memory that this process may really use."""

import os
from pathlib import Path

import loky
import psutil

# The limit of a container, under cgroup versions 2 and 1.
_MEMORY_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def usable_cores() -> int:
    """Respects CPU affinity, cgroup quotas and SLURM's allocation."""
    cores = loky.cpu_count()
    return min(cores, int(os.environ.get("SLURM_CPUS_PER_TASK") or cores))


def usable_memory() -> int:
    free = psutil.virtual_memory().available
    for path in map(Path, _MEMORY_LIMIT_FILES):
        if path.exists() and (limit := path.read_text().strip()).isdigit():
            free = min(free, int(limit) - psutil.Process().memory_info().rss)
    return max(free, 0)
