"""Compiles the learning loop with Numba. No other package imports Numba, and this one does so on demand."""
