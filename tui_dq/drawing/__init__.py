"""Lines of styled text that several screens and commands draw."""
