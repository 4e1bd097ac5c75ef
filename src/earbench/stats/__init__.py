"""Intervals and tests, on arrays of sums."""
