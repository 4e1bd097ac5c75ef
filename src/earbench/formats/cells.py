"""Gives the known columns of a table their types, however their cells were typed."""

import polars as pl

from earbench.formats.columns import UNITS
from earbench.model.errors import InputError

_TEXTS = ("id", "ref", "hyp", "audio", "script", "speaker", "labeller")
# Words from a short list, where `Power` and `power ` must not become two slices.
_LABELS = ("intent", "sex", "age_group", "kind")
_NO_NUMBER = r"(?i)^(?:nan|n/?a|null|none|[-/—]*|#.*)$"
_FOOTER = r"(?i)^(?:(?:grand )?total|sum|average|mean|合\s*计|总\s*计|小计|平均值?|汇总|```)[:：]?$"


def typed(table: pl.DataFrame, origin: object) -> pl.DataFrame:
    names = table.columns
    table = _without_totals(table.with_columns(_text(table[name], origin) for name in _TEXTS if name in names))
    return table.with_columns(
        *(_labels(table[name]) for name in _LABELS if table.schema.get(name) == pl.String),
        *(_numbers(table[name], unit) for name, unit in ({"response_s": "s|秒"} | UNITS).items() if name in names),
    )


def _text(column: pl.Series, origin: object) -> pl.Series:
    if column.dtype.is_nested():
        raise InputError(f"{origin}: the {column.name} column holds lists or objects, not text.")
    if column.dtype.is_float():
        # A data frame turns whole numbers into floats, and empty cells into NaN.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def _without_totals(table: pl.DataFrame) -> pl.DataFrame:
    """A line of totals says so and has no text. As a trial, it would count as silence heard correctly."""
    spoken = [name for name in ("ref", "hyp", "audio", "script") if name in table.columns]
    others = [name for name, dtype in table.schema.items() if dtype == pl.String and name not in spoken]
    if not (spoken and others and table[spoken[0]].has_nulls()):
        return table
    says_so = pl.any_horizontal(table[name].str.contains(_FOOTER) for name in others).fill_null(False)
    return table.filter(~(says_so & pl.all_horizontal(table[name].is_null() for name in spoken)))


def _labels(column: pl.Series) -> pl.Series:
    """Each value in the commonest of its spellings."""
    spellings = column.alias("text").drop_nulls().value_counts().sort("count", "text", descending=True)
    key = pl.col("text").str.normalize("NFKC").str.to_lowercase().str.strip_chars().str.strip_chars_end(".。")
    usual = spellings.select(pl.col("text").first().over(key).str.strip_chars().replace("", None))["text"]
    return column if usual.equals(spellings["text"]) else column.replace(spellings["text"], usual)


def _numbers(column: pl.Series, unit: str) -> pl.Series:
    """If the column holds a word such as "clean", it stays text and is sliced as typed."""
    if column.dtype == pl.String:
        spellings = column.drop_nulls().unique()
        text = spellings.str.normalize("NFKC").str.replace("−", "-").str.replace(rf"(?i)\s*(?:{unit})$", "")
        # Excel may show -5 as (5). None of these quantities reaches a thousand, so a comma is a decimal mark.
        text = text.str.strip_chars().str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", "-$1$2").str.replace(",", ".")
        numbers = text.cast(pl.Float64, strict=False).fill_nan(None)
        if not (numbers.is_finite().fill_null(False) | text.str.contains(_NO_NUMBER)).all():
            return column
        column = column.replace_strict(spellings, numbers, default=None, return_dtype=pl.Float64)
    if column.dtype.is_float():
        column = column.fill_nan(None)
        if (column.abs() < 1e9).all() and (column == column.round()).all():
            return column.cast(pl.Int64)
    return column
