"""Pairs in, the results table out: a row per trial, with its factors, then its counts and measures."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from earbench.scoring.metrics import RESERVED
from earbench.scoring.pairs import FAULT
from earbench.scoring.scripts import script_counts
from earbench.text import tokens
from earbench.text.compare import Differences, differences
from earbench.text.normalize import Compared, Normalizer, for_references
from earbench.text.pinyin import Pronouncer
from earbench.text.rules import Rules
from earbench.text.series import rewrite_where
from earbench.workers.cores import core_count

OUTCOMES = pl.Enum(["correct", "wrong", "rejected", "missing", "timeout", "disconnected"])
# Batches this small stay in the processor's cache, and bound the memory that the work needs.
_BATCH_BYTES = 8 << 20


@dataclass(frozen=True)
class Results:
    # `row` numbers the trials in input order, and ties each edit to its trial.
    trials: pl.DataFrame
    edits: pl.DataFrame | None
    factors: tuple[str, ...]

    def where(self, keep: pl.Series) -> "Results":
        trials = self.trials.filter(keep)
        edits = self.edits.filter(pl.col("row").is_in(trials["row"].implode())) if self.edits is not None else None
        return Results(trials, edits, self.factors)


def measure(pairs: pl.DataFrame, rules: Rules, *, counts_only: bool) -> Results:
    pairs = pairs.rename({name: f"{name}_input" for name in pairs.columns if name in RESERVED})
    factors = tuple(name for name in pairs.columns if name not in ("id", "ref", "hyp", "response_s", FAULT))
    pairs = pairs.with_row_index("row")

    size = (pairs["ref"].str.len_bytes() + pairs["hyp"].str.len_bytes() + 16).cast(pl.Int64).cum_sum().to_numpy()
    cuts = sorted(set(np.searchsorted(size, np.arange(0, size[-1] if len(size) else 1, _BATCH_BYTES)).tolist()))
    batches = [pairs[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(pairs)], strict=True)]
    rules = for_references(rules, pairs["ref"])
    work = partial(_measure_batch, rules=rules, pronouncer=None if counts_only else Pronouncer(rules.dictionary))
    # Polars, NumPy and rapidfuzz all release the interpreter lock.
    with ThreadPoolExecutor(min(core_count(), 8)) as threads:
        # Polars keeps compiled patterns per thread, so a loop of small calls is quicker on the caller's own.
        counts, edits = zip(*(threads.map if len(batches) > 1 else map)(work, batches), strict=True)
    trials = pairs.drop(FAULT, strict=False).hstack(pl.concat(counts, rechunk=False))
    return Results(trials, None if counts_only else pl.concat(edits), factors)


def _measure_batch(
    pairs: pl.DataFrame, rules: Rules, pronouncer: Pronouncer | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    normalizer = Normalizer(rules)
    texts = normalizer.compare(pairs["ref"], pairs["hyp"])
    ref_tokens = tokens.count(texts.counted, rules.unit)
    found = differences(texts.ref, texts.hyp, rules.unit, pronouncer)
    # A long reading that mostly missed could lose more tokens than the reference is counted to have.
    if (overdrawn := found.substitutions + found.deletions > ref_tokens).any():
        ref = rewrite_where(texts.ref, pl.Series(overdrawn), lambda _: texts.counted.filter(overdrawn))
        texts = Compared(ref, texts.hyp, texts.counted)
        found = differences(texts.ref, texts.hyp, rules.unit, pronouncer)

    counts = pl.DataFrame(
        {
            "ref_tokens": ref_tokens,
            "substitutions": found.substitutions,
            "deletions": found.deletions,
            "insertions": found.insertions,
            "errors": found.errors,
        }
    ).cast(pl.Int32)
    counts = counts.with_columns(outcome=_outcomes(pairs, ref_tokens, found))
    if pronouncer is None:
        return counts, found.edits

    columns = {
        **({} if rules.normalize == "none" else _raw_counts(pairs, texts, counts, rules)),
        **script_counts(texts.counted, ref_tokens, found.edits, rules.unit),
        **_sound_counts(found.edits, len(pairs)),
    }
    counts = counts.with_columns(
        *(pl.Series(name, values, pl.Int32) for name, values in columns.items()),
        ref_compared=texts.ref,
        hyp_compared=texts.hyp,
    )
    if {"keywords", "fields"} & set(pairs.columns):
        from earbench.scoring.terms import term_counts

        counts = counts.with_columns(term_counts(pairs, texts, normalizer, pronouncer))
    return counts, found.edits.with_columns(pl.col("row") + pairs["row"][:1].sum())


def _outcomes(pairs: pl.DataFrame, ref_tokens: tokens.Counts, found: Differences) -> pl.Series:
    heard_nothing = (found.deletions == ref_tokens) & (found.insertions == 0)
    scored = pl.Series(OUTCOMES.categories, dtype=OUTCOMES).gather((found.errors > 0) * (1 + heard_nothing))
    return pairs[FAULT].cast(OUTCOMES).fill_null(scored) if FAULT in pairs.columns else scored


def _raw_counts(pairs: pl.DataFrame, texts: Compared, counts: pl.DataFrame, rules: Rules) -> dict[str, tokens.Counts]:
    """The counts with no normalisation, worked out again only where that changed something."""
    changed = (pairs["ref"] != texts.ref) | (pairs["hyp"] != texts.hyp)
    raw = Normalizer(Rules("none", rules.unit)).compare(pairs["ref"].filter(changed), pairs["hyp"].filter(changed))
    raw_tokens, raw_errors = (counts[name].to_numpy(writable=True) for name in ("ref_tokens", "errors"))
    raw_tokens[changed.to_numpy()] = tokens.count(raw.counted, rules.unit)
    raw_errors[changed.to_numpy()] = differences(raw.ref, raw.hyp, rules.unit, None).errors
    return {"raw_tokens": raw_tokens, "raw_errors": raw_errors}


def _sound_counts(edits: pl.DataFrame, rows: int) -> dict[str, tokens.Counts]:
    return {
        f"{sound}_errors": np.bincount(edits["row"].filter(edits["sound"] == sound).to_numpy(), minlength=rows)
        for sound in ("homophone", "tone", "syllable")
    }
