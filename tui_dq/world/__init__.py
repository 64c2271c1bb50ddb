"""A level's grid, turned into an MDP with a map beside it."""
