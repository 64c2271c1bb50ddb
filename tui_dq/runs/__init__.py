"""One seed: its records, replay, events, searches and saved files."""
