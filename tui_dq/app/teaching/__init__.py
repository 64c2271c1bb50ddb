"""Lessons and practice in the app. They drive the playground from outside."""
