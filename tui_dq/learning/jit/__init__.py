"""Compiles the learning loop with Numba."""
