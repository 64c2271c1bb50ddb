"""Many seeds: curves with intervals, a verdict, and sweeps."""
