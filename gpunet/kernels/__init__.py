"""The inner loops, as plain Python that both Numba and cupyx.jit compile. See docs/architecture.md."""
