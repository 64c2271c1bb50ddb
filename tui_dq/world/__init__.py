"""Worlds: level files, transition tables, and the MDP that both become."""
