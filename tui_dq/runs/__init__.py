"""Runs of learners in a world, with their update records and curves."""
