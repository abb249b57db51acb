"""Runs kernels on the current CUDA device."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import cupy
import numpy as np

from gpunet.cuda.translate import COMPILER_OPTIONS, ENTRY_POINT, translate
from gpunet.kernels.binding import Scratch, leaves, scratch_bytes, signature_of

WARP = 32
_TEAM_WIDTHS = (256, 192, 96, 64, 32)
# At this width an H100 runs 1000 teams at once, if their scratch fits.
_NARROWEST_BUSY_TEAM = 96
# Kernels on tiles need one warp a task. Blocks of several make full use of a multiprocessor.
_WARPS_PER_TILE_BLOCK = 4
# Searches wait on memory, so more of them at once is worth fewer registers each: this leaves 80.
_THREADS_PER_PROCESSOR = 768
_COUNTS_PER_BATCH = 2**27

_COMPILED: dict[Any, Any] = {}


def _blocks_per_processor(threads: int) -> int:
    return min(16, _THREADS_PER_PROCESSOR // threads)


class CudaBackend:
    name = "cuda"
    xp = cupy
    tile_width = WARP

    def __init__(self) -> None:
        properties = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.Device().id)
        self.hardware = f"{properties['name'].decode()}, {properties['totalGlobalMem'] / 2**30:.0f} GB"
        self._processors = properties["multiProcessorCount"]
        int(cupy.arange(2).sum())  # Fails now, and not in mid-run, if the compiler or the driver is broken.

    def launch(self, kernel: Callable[..., None], n_tasks: int, *arguments: Any, team_size: int | None = None) -> None:
        if n_tasks == 0:
            return
        n_blocks, block = self._shape(n_tasks, team_size, scratch_bytes(arguments))
        key = type(self), kernel, block, signature_of(arguments)
        if key not in _COMPILED:
            threads = math.prod(block)
            _COMPILED[key] = self._compile(translate(kernel, arguments, threads, _blocks_per_processor(threads)))
        while True:
            try:
                parameters = (np.int64(n_tasks), *self._parameters(arguments, n_blocks * block[1]))
                break
            except MemoryError:  # Some of what CuPy's pool counts as free lies in pieces.
                if n_blocks == 1:
                    raise
                n_blocks = n_blocks * 3 // 4
        _COMPILED[key]((n_blocks,), block, parameters)

    def to_host(self, array: Any) -> np.ndarray:
        return array.get()

    def wait(self) -> None:
        cupy.cuda.get_current_stream().synchronize()

    def release_memory(self) -> None:
        cupy.get_default_memory_pool().free_all_blocks()

    def free_memory(self) -> int:
        """Within CuPy's limit (CUPY_GPU_MEMORY_LIMIT), if one is set."""
        pool = cupy.get_default_memory_pool()
        free = cupy.cuda.Device().mem_info[0] + pool.free_bytes()
        return min(free, pool.get_limit() - pool.used_bytes()) if pool.get_limit() else free

    def ideal_batch_size(self, n_links: int) -> int:
        return max(1024, min(4096, _COUNTS_PER_BATCH // n_links))

    def ideal_task_count(self) -> int:
        return self._processors * _blocks_per_processor(WARP)

    def _shape(self, n_tasks: int, team_size: int | None, scratch: int) -> tuple[int, tuple[int, int]]:
        """As few waves of teams as the device and its memory allow, and then teams as wide as fit."""
        if team_size is None:
            return math.ceil(n_tasks / _WARPS_PER_TILE_BLOCK), (WARP, _WARPS_PER_TILE_BLOCK)
        widths = [width for width in _TEAM_WIDTHS if width <= max(team_size, WARP)]
        narrowest = min(widths[0], _NARROWEST_BUSY_TEAM)
        at_once = self._processors * _blocks_per_processor(narrowest)
        if scratch:
            at_once = max(1, min(at_once, int(0.9 * self.free_memory()) // scratch))
        n_teams = math.ceil(n_tasks / math.ceil(n_tasks / at_once))
        width = next(width for width in widths if self._processors * _blocks_per_processor(width) >= n_teams)
        return n_teams, (width, 1)

    def _compile(self, source: str) -> Any:
        """CuPy keeps the result on disk, keyed by the source."""
        return cupy.RawKernel(source, ENTRY_POINT, options=COMPILER_OPTIONS)

    def _parameters(self, arguments: tuple[Any, ...], n_teams: int) -> Iterator[Any]:
        """In the order and types of the signature that `translate` writes. CuPy does not check them."""
        for leaf in leaves(arguments):
            if np.isscalar(leaf):
                yield np.asarray(leaf)[()]
                continue
            array = self.xp.empty((n_teams, leaf.size), leaf.dtype) if isinstance(leaf, Scratch) else leaf
            if not array.flags.c_contiguous:
                raise TypeError("Kernels need contiguous arrays.")
            yield array
            if array.ndim > 1:
                yield np.int64(math.prod(array.shape[1:]))
