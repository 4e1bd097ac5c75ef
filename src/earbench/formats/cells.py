"""Gives the known columns of a table their types, however their cells were typed."""

import polars as pl

from earbench.formats.columns import UNITS
from earbench.formats.header import ROW
from earbench.model.errors import InputError

_TEXTS = ("id", "ref", "hyp", "text", "audio", "script", "speaker", "labeller")
# Words from a short list, where `Power` and `power ` must not become two slices.
_LABELS = ("intent", "sex", "age_group", "kind")
_NO_NUMBER = r"(?i)^(?:nan|n/?a|null|none|[-/—]*|#.*)$"
_CELL_ERROR = r"^#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|UNCALCULATED)$"
_FOOTER = r"(?i)^(?:(?:grand )?total|sum|average|mean|合\s*计|总\s*计|小计|平均值?|汇总|[通识][过别]率|```)[:：]?$"


def typed(table: pl.DataFrame, origin: object) -> pl.DataFrame:
    names = table.columns
    table = _only_trials(table.with_columns(_text(table[name], origin) for name in _TEXTS if name in names), origin)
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


def _only_trials(table: pl.DataFrame, origin: object) -> pl.DataFrame:
    """A row with no text would count as silence heard correctly, so it must be meant as that."""
    spoken = [name for name in ("ref", "hyp", "text", "audio", "script") if name in table.columns]
    others = [name for name, dtype in table.schema.items() if dtype == pl.String and name not in spoken]
    for name in spoken:
        if len(broken := table.filter(table[name].str.contains(_CELL_ERROR))):
            raise InputError(f"{origin}, row {broken[ROW][0]}: its {name} is {broken[name][0]}, a formula that failed.")
    if not (spoken and others):
        return table
    blank = pl.select(pl.all_horizontal(table[name].is_null() for name in spoken)).to_series()
    wordless = pl.all_horizontal(~table[name].str.contains(r"\p{L}").fill_null(False) for name in spoken)
    is_note = table[others[0]].str.contains(_FOOTER).fill_null(False) & pl.select(wordless).to_series()
    if "id" in table.columns and blank.any():
        # A heading such as 一、开关机, among ids that have no Chinese.
        in_words = table["id"].str.contains(r"\p{Han}").fill_null(False)
        if (~blank).any() and not (in_words & ~blank & ~is_note).any():
            is_note |= in_words & blank
    table, blank = table.filter(~is_note), blank.filter(~is_note)

    unused = int(blank.reverse().cum_min().sum())
    if "id" in table.columns and spoken[0] == "ref" and 3 <= unused == table["ref"].null_count() < len(table):
        tail = table.tail(unused)
        if tail["id"].str.contains("^[0-9]+$").all() and all(
            tail[name].null_count() == unused for name in others if name != "id"
        ):
            raise InputError(
                f"{origin}, row {tail[ROW][0]}: the last {unused:,} rows have a number and nothing else."
                " Delete them, or write [silence] as their reference if they are trials."
            )
    return table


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
