"""Maps from other tools, written as levels."""
