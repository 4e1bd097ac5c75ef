"""Criteria files: limits for the whole set, for the rows that meet a condition, or for each slice."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from earbench.conditions.parse import parse_condition
from earbench.criteria.limits import Criterion, parse_criterion, parse_limit
from earbench.formats.settings import check_keys, read_yaml
from earbench.model.errors import InputError

FORMAT = 1


def read_criteria(path: Path) -> list[Criterion]:
    document = read_yaml(path)
    if isinstance(document, dict):
        document = check_keys(document, ("format", "name", "criteria"), path)
        if document.get("format", "1") != str(FORMAT):
            raise InputError(f"{path}: format {document['format']} is not one that this earbench reads. Upgrade it.")
        document = document.get("criteria")
    if not isinstance(document, list) or not document:
        raise InputError(f"{path}: expected `criteria:` and a list of entries such as `- require: error_rate <= 5%`.")
    criteria = []
    for number, entry in enumerate(document, 1):
        origin = f"{path}, criterion {number}"
        fields = (
            check_keys(entry, ("id", "require", "where", "by", "limits"), origin)
            if isinstance(entry, dict)
            else {"require": entry}
        )
        try:
            criteria.append(_criterion(fields))
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
    return criteria


def _criterion(fields: dict[str, Any]) -> Criterion:
    limits = fields.pop("limits", {})
    if isinstance(by := fields.get("by"), list):
        fields["by"] = ",".join(map(str, by))
    if "require" not in fields or not all(isinstance(value, str) and value for value in fields.values()):
        raise InputError("needs `require`, and each of `id`, `require`, `where` and `by` is one line of text.")
    if not isinstance(limits, dict) or (limits and "by" not in fields):
        raise InputError("`limits` gives a limit for some values of the `by` column, such as {power: 98%}.")
    criterion, where = parse_criterion(fields["require"]), fields.get("where")
    return replace(
        criterion,
        id=fields.get("id") or (f"{criterion.id} where {where}" if where else criterion.id),
        where=parse_condition(where) if where else None,
        by=fields.get("by"),
        limits={name: parse_limit(str(limit)) for name, limit in limits.items()},
    )
