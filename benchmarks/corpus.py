"""Benchmark inputs, resampled from the shared transcripts.

Each row joins the start of one real pair to the end of another, cut where reference and hypothesis agree. So
rows are distinct, and keep the length and the errors of real ones.
"""

import os
import random
from itertools import pairwise
from pathlib import Path

from rapidfuzz.distance import Levenshtein

SHARED = Path(os.environ.get("EARBENCH_SHARED", Path(__file__).resolve().parents[2] / "shared"))
_SETS = {"zh": ("aishell1_fastcorrect", "aishell1_whisper_v3"), "en": ("libri_clean_rnnt", "libri_clean_biased")}
_GAP = {"zh": "", "en": " "}


def _read(name: str) -> list[tuple[str, str]]:
    refs, hyps = (
        dict(line.partition(" ")[::2] for line in path.read_text(encoding="utf-8").splitlines())
        for path in (SHARED / "data/transcripts" / name / side for side in ("ref.txt", "hyp.txt"))
    )
    return [(refs[key], hyps[key]) for key in refs]


def _cuts(pairs: list[tuple[str, str]], gap: str) -> list[tuple[list[str], list[str], list[tuple[int, int]]]]:
    found = []
    for ref, hyp in pairs:
        a, b = (text.split() if gap else list(text) for text in (ref, hyp))
        runs = Levenshtein.editops(a, b).as_matching_blocks()
        if places := [(run.a + k, run.b + k) for run in runs for k in range(1, run.size)]:
            found.append((a, b, places))
    return found


def _calls() -> list[tuple[str, str]]:
    """Earnings calls in sentence-sized pieces: English with numbers, hyphens and tags."""
    pieces = []
    for a, b, places in _cuts(_read("earnings21_microsoft")[:8], " "):
        marks = places[::16]
        pieces += [(" ".join(a[i:k]), " ".join(b[j:m])) for (i, j), (k, m) in pairwise(marks)]
    return pieces


def rows(language: str, count: int, seed: int, *, untidy: bool = False) -> list[tuple[str, str]]:
    """`untidy` adds English that needs normalising. Half of the Mandarin sets always does."""
    pairs = [pair for name in _SETS[language] for pair in _read(name)]
    gap, rng = _GAP[language], random.Random(seed)
    sources = _cuts(pairs + (_calls() if untidy and language == "en" else []), gap)
    made: dict[tuple[str, str], None] = {}
    while len(made) < count:
        (a, b, first), (c, d, second) = rng.choices(sources, k=2)
        (i, j), (k, m) = rng.choice(first), rng.choice(second)
        made[gap.join(a[:i] + c[k:]), gap.join(b[:j] + d[m:])] = None
    return list(made)


def one_long_pair(language: str, tokens: int, seed: int) -> list[tuple[str, str]]:
    chosen, length = [], 0
    for ref, hyp in rows(language, tokens // 5, seed):
        if length < tokens:
            chosen.append((ref, hyp))
            length += len(ref.split() if _GAP[language] else ref)
    return [(_GAP[language].join(ref for ref, _ in chosen), _GAP[language].join(hyp for _, hyp in chosen))]


def write_kaldi(pairs: list[tuple[str, str]], folder: Path) -> list[str]:
    paths = [folder / "ref.txt", folder / "hyp.txt"]
    for side, path in enumerate(paths):
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"u{number:07} {pair[side]}\n" for number, pair in enumerate(pairs))
    return [str(path) for path in paths]
