"""A level as flat arrays, and what happens when an action is taken in it."""
