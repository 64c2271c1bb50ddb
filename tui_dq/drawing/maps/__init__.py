"""The world and the tables, drawn as maps."""
