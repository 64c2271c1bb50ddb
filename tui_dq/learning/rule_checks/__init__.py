"""Tries a user's rule on example cases, to find which rule it is or what is wrong with it."""
