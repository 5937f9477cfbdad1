"""What every Numba kernel is built from: the compiler settings and a vector type."""
