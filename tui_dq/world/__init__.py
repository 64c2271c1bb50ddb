"""Worlds: the MDP of a level with its map beside it, or the MDP of a transition table."""
