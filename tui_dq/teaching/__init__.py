"""Lessons, exercises to work by hand, and the marking of students' rule files."""
