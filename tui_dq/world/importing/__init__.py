"""Converts other tools' maps to levels, for `tui-dq import`. To add a tool, add it to `formats`."""
