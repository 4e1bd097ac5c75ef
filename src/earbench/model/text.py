"""Keeps other people's text from acting as commands where it is shown."""

import re

# Controls, marks that reorder a line, and what XML or UTF-8 cannot hold, such as half of a surrogate pair.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters as their escapes: a transcript must not recolour or rewrite the terminal."""
    return text if text.isprintable() else _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
