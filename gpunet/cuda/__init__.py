"""The CuPy backend and the cuGraph adapter. Nothing else in gpunet imports CuPy."""
