"""Each module here is a section. Its `MEASURES` each take a scratch folder and yield rows."""
