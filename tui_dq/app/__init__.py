"""The shell that opens the screens, with its help and its terminal."""
