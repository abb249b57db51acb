"""Stand-ins for a GPU, so that the kernels and the CUDA backend are checked on machines without one."""
