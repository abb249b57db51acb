"""Runs kernels on the current CUDA device."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import cupy
import numpy as np

from gpunet.cuda.translate import COMPILER_OPTIONS, ENTRY_POINT, translate
from gpunet.kernels.binding import Scratch, leaves, scratch_bytes, signature_of

WARP = 32
LARGEST_TEAM = 128
# Kernels on tiles need one warp a task. Blocks of several make full use of a multiprocessor.
_WARPS_PER_TILE_BLOCK = 4
# Searches wait on memory, so more of them at once is worth fewer registers each: this leaves 80.
_THREADS_PER_PROCESSOR = 768
_COUNTS_PER_BATCH = 2**27

_COMPILED: dict[Any, Any] = {}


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
        block = (WARP, _WARPS_PER_TILE_BLOCK)
        if team_size is not None:
            block = (min(LARGEST_TEAM, max(1, team_size // WARP) * WARP), 1)
        threads = math.prod(block)
        blocks_per_processor = min(16, _THREADS_PER_PROCESSOR // threads)
        n_blocks = math.ceil(n_tasks / block[1])
        if needed := scratch_bytes(arguments) * block[1]:
            at_once = max(1, min(self._processors * blocks_per_processor, int(0.9 * self.free_memory()) // needed))
            n_blocks = math.ceil(n_blocks / math.ceil(n_blocks / at_once))  # No more than the same waves need.
        key = type(self), kernel, block, signature_of(arguments)
        if key not in _COMPILED:
            _COMPILED[key] = self._compile(translate(kernel, arguments, threads, blocks_per_processor))
        parameters = (np.int64(n_tasks), *self._parameters(arguments, n_blocks * block[1]))
        _COMPILED[key]((n_blocks,), block, parameters)

    def to_host(self, array: Any) -> np.ndarray:
        return array.get()

    def free_memory(self) -> int:
        """Within CuPy's limit (CUPY_GPU_MEMORY_LIMIT), if one is set."""
        pool = cupy.get_default_memory_pool()
        free = cupy.cuda.Device().mem_info[0] + pool.free_bytes()
        return min(free, pool.get_limit() - pool.used_bytes()) if pool.get_limit() else free

    def ideal_batch_size(self, n_links: int) -> int:
        return max(1024, min(4096, _COUNTS_PER_BATCH // n_links))

    def _compile(self, source: str) -> Any:
        """CuPy keeps the result on disk, keyed by the source."""
        return cupy.RawKernel(source, ENTRY_POINT, options=COMPILER_OPTIONS)

    def _parameters(self, arguments: tuple[Any, ...], n_teams: int) -> Iterator[Any]:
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
