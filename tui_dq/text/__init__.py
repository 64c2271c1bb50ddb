"""What the product says about runs and comparisons, in sentences."""
