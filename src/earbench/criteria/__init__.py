"""Limits on metrics."""
