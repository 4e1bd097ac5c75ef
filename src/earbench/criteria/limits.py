"""A limit on a metric, such as `error_rate<=5%`."""

import operator
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from earbench.conditions.parse import Condition
from earbench.model.errors import InputError

_HOLDS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_NUMBER = r"([-+]?(?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:e-?\d{1,2})?) ?(%?)"


@dataclass(frozen=True)
class Limit:
    # Exact, so that 57 of 60 meets 95% whatever floating point makes of it.
    value: Fraction
    percent: bool


@dataclass(frozen=True)
class Criterion:
    id: str
    metric: str
    operator: str
    limit: Limit
    # The rows that it applies to, and the slicing whose every slice must meet it.
    where: Condition | None = None
    by: str | None = None
    # Slices that have a limit of their own.
    limits: Mapping[str, Limit] = field(default_factory=dict)

    def met_by(self, value: Fraction | float) -> bool:
        limit = self.limit.value
        return bool(_HOLDS[self.operator](value, limit if isinstance(value, Fraction) else float(limit)))


def parse_limit(text: str) -> Limit:
    found = re.fullmatch(_NUMBER, unicodedata.normalize("NFKC", text).strip(), re.ASCII)
    if not found:
        raise InputError(f"'{text}' is not a limit. Write a number, such as 0.05 or 5%.")
    return Limit(Fraction(found[1]) / (100 if found[2] else 1), bool(found[2]))


def parse_criterion(text: str) -> Criterion:
    plain = unicodedata.normalize("NFKC", text).replace("≤", "<=").replace("≥", ">=")
    found = re.fullmatch(r"\s*([\w.]+)\s*([<>]=?)(.+)", plain)
    if not found:
        raise InputError(
            f"'{text}' is not a criterion. Write METRIC<=LIMIT or METRIC>=LIMIT, in quotes: 'error_rate<=5%'."
        )
    return Criterion(text.strip(), found[1].lower(), found[2], parse_limit(found[3]))
