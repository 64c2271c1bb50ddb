"""Marks rule files that students hand in."""
