"""The screen that compares learners over many seeds."""
