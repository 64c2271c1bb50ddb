"""What each panel of the playground shows."""
