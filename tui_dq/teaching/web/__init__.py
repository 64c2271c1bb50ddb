"""A lesson as one offline web page."""
