"""Exact values: Q*, and the worth of any policy."""
