"""Other tools' maps, written again as levels."""
