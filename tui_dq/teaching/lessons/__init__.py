"""Lessons: their files, and the numbers and predictions in them."""
