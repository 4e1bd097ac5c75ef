"""Normalise, tokenise, read numbers, align and pronounce."""
