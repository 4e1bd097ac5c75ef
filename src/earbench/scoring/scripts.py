"""Splits mixed speech by script. An edit belongs to its reference token, and an insertion to what was inserted."""

import numpy as np
import polars as pl

from earbench.text import tokens
from earbench.text.tokens import HAN, Counts, Unit

# Whatever is neither of these, such as digits, goes with Latin.
_SCRIPTS = {"han": f"[{HAN}]", "other_script": rf"[\p{{L}}--\p{{Latin}}--[{HAN}]]"}


def script_counts(refs: pl.Series, ref_tokens: Counts, edits: pl.DataFrame, unit: Unit) -> dict[str, Counts]:
    rows, wrong = edits["row"].to_numpy(), edits["ref"].fill_null(edits["hyp"])
    counts = {"latin_tokens": ref_tokens.copy(), "latin_errors": np.bincount(rows, minlength=len(refs))}
    for script, letter in _SCRIPTS.items():
        found = np.zeros(len(refs), np.int64)
        has = refs.str.contains(letter)
        mixed = has & refs.str.contains(rf"[^\s{letter}]")
        found[has.to_numpy()] = ref_tokens[has.to_numpy()]
        found[mixed.to_numpy()] = tokens.spaced(refs.filter(mixed), unit).str.count_matches(f"{letter}[^ ]*").to_numpy()
        errors = np.bincount(rows[wrong.str.contains(letter).to_numpy()], minlength=len(refs))
        counts |= {f"{script}_tokens": found, f"{script}_errors": errors}
        counts["latin_tokens"] -= found
        counts["latin_errors"] -= errors
    return counts
