"""A terminal playground for Double Q-learning."""

__version__ = "0.1.0"
