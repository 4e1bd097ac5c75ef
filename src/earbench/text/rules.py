"""The rules of a comparison, and the signature that records them."""

import hashlib
from dataclasses import dataclass
from typing import get_args

from earbench.model.errors import unknown
from earbench.model.version import __version__
from earbench.text.tokens import Unit

NORMALIZATIONS = ("default", "none", "wenet", "whisper", "whisper-basic")
IGNORABLE = ("fillers", "erhua")


@dataclass(frozen=True)
class Rules:
    normalize: str = "default"
    unit: Unit = "mixed"
    ignore: tuple[str, ...] = ()
    # Groups of phrases that count as the same.
    equivalents: tuple[tuple[str, ...], ...] = ()
    # The user's readings, as `pinyin.parse_dictionary` gives them.
    dictionary: dict[str, list[list[str]]] | None = None
    # How a reference that is only digits is counted: as English if its set has no Chinese, else as Mandarin.
    english: bool = False

    def __post_init__(self) -> None:
        for what, names, known in (
            ("normalisation", [self.normalize], NORMALIZATIONS),
            ("unit", [self.unit], get_args(Unit)),
            ("thing to ignore", self.ignore, IGNORABLE),
        ):
            for name in names:
                if name not in known:
                    raise unknown(what, name, known)

    @property
    def signature(self) -> str:
        """Two scores are comparable only if this is the same."""
        parts = {
            "earbench": __version__.rpartition(".")[0],
            "normalize": self.normalize,
            "unit": self.unit,
            "ignore": "+".join(sorted(set(self.ignore))),
            "equivalents": self.equivalents and _digest(sorted(map(sorted, self.equivalents))),
            "dictionary": self.dictionary and _digest(sorted(self.dictionary.items())),
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value)


def _digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:8]
