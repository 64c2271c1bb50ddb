"""Making and changing levels, apart from any screen."""
