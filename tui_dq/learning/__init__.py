"""The learning itself. Read `step.py` and `rules.py` first: together they are the textbook's algorithm."""
