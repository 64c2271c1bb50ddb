"""Lessons, exercises to work by hand, and marking."""
