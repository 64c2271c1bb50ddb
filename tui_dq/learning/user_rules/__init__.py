"""Loads a user's rule, and runs it with checks."""
