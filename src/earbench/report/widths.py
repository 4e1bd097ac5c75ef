"""How wide text is, where a Chinese character takes two columns."""

import unicodedata


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.category(c) in ("Mn", "Me", "Cf") else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def clipped(text: str, most: int) -> str:
    if len(text) <= 2 * most and width(text) <= most:
        return text
    text = text[:most]
    while width(text) >= most:
        text = text[:-1]
    return text + "…"
