"""Level files: text to a checked `Level`, or an error with its line."""
