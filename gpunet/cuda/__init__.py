"""The CuPy backend. Nothing else in gpunet imports CuPy."""
