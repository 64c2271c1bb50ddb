"""Pure functions from what is to be shown to lines of styled text."""
