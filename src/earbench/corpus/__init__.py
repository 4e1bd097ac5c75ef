"""A case in, its audio out."""
