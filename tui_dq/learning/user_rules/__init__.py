"""Loads a user's rule, runs it with checks, and diagnoses it."""
