"""Screens that open over another and hand back a choice."""
