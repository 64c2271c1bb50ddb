"""Timings of the installed program, as its users meet it. Run `python -m benchmarks --help`."""
