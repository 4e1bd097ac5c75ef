"""Trials or files in; results, metrics and verdicts out."""
