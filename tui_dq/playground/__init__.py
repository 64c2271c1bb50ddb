"""The playground: one run, stepped by keypress."""
