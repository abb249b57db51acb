"""gpunet's backend for machines without a GPU: the same kernels, compiled by Numba and run on every core."""

from cpu_fallback.backend import CpuBackend

__all__ = ["CpuBackend"]
