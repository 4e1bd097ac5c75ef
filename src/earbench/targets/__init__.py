"""The systems under test: one file per protocol or engine, each turning it into events."""
