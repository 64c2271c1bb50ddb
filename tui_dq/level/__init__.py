"""Level files: their format, how they are read, and where they are found."""
