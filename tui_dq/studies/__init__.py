"""Runs comparisons and sweeps, and turns their results into charts, figures, JSON and CSV."""
