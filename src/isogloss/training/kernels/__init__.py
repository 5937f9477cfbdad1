"""Numba kernels. They take arrays and scalars; their callers validate and allocate."""
