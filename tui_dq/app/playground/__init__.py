"""The main screen: one run, stepped and inspected."""
