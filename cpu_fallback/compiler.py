"""Compiles kernels with Numba, and keeps them on disk."""

import functools
import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

import gpunet.kernels
from cpu_fallback import pointers, vectors
from gpunet.inlining import for_callers
from gpunet.kernels import team, tiles
from gpunet.kernels.binding import Binder, signature_of

SOURCE_FOLDERS = (Path(gpunet.kernels.__file__).parent, Path(__file__).parent)

_AS_WRITTEN = (
    team.is_leader,
    team.shared_range,
    team.barrier,
    team.add,
    team.team_sum,
    team.team_max,
    team.append_if,
    team.close_list,
    tiles.tile_width,
)


def _inlined(function: Any) -> Any:
    return for_callers(function, forceinline=True, _nrt=False)


_BINDER = Binder({f: _inlined(f) for f in _AS_WRITTEN} | pointers.PRIMITIVES | vectors.PRIMITIVES, _inlined)
_COMPILED: dict[Any, Any] = {}
_NOT_ON_DISK: set[Any] = set()
_COMPILING = threading.Lock()

# Stands for the kernel in _run_tasks, which is copied once for each.
_kernel: Any = None


def _run_tasks(first: int, last: int, arguments: tuple[Any, ...]) -> None:
    bare = pointers.as_pointers(arguments)
    for task in range(first, last):
        while _kernel(task, *bare):  # A kernel that works in steps returns True until it is done.
            pass


@functools.cache
def source_digest() -> str:
    files = sorted(path for folder in SOURCE_FOLDERS for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def is_first_run() -> bool:
    """Whether this process has had to compile a kernel, as it found none on disk."""
    return bool(_NOT_ON_DISK)


def compile_kernel(kernel: Any, arguments: tuple[Any, ...]) -> Callable[[int, int, tuple[Any, ...]], None]:
    """A function that runs a range of the kernel's tasks without holding the GIL."""
    # Numba takes longer to find the type of nested records than many tasks take to run, so it does so once.
    key = kernel, signature_of(arguments)
    with _COMPILING:
        if key not in _COMPILED:
            run_tasks = _BINDER.copy(_run_tasks, _kernel=kernel)
            # Numba's cache is keyed by name, and by itself misses edits to callees in other files.
            run_tasks.__qualname__ = f"{kernel.__name__}_{source_digest()}"
            dispatcher = numba.njit(nogil=True, cache=True, error_model="numpy", no_cfunc_wrapper=True)(run_tasks)
            _COMPILED[key] = dispatcher.compile((numba.int64, numba.int64, numba.typeof(arguments)))
            if dispatcher.stats.cache_misses:
                _NOT_ON_DISK.add(kernel)
        return _COMPILED[key]
