"""Many seeds: running them, judging them, and showing the verdict."""
