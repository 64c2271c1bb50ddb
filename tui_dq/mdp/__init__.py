"""A Markov decision process as flat arrays, and what happens when an action is taken in it."""
