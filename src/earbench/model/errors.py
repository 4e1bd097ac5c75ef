"""The errors that users see, as one message and no traceback."""

from collections.abc import Iterable, Sequence


class InputError(Exception):
    """Bad input or usage. The message names the file, the row and the cause."""


class TargetError(Exception):
    """The system under test crashed, dropped the link or spoke nonsense."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likeliest intention."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(name, names, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return InputError(f"unknown {what} '{name}'.{hint} Known: {some(names, 30)}.")


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
