"""The update card."""
