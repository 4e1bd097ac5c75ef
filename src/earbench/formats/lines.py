"""Transcripts with one utterance a line: Kaldi text, sclite trn, or plain lines that pair by position."""

import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from earbench.formats.header import ROW
from earbench.model.errors import InputError

_TRN = r"^(.*)\(([^()\s]+)(?: [^()]*)?\)$"


def split_lines(data: bytes) -> pl.LazyFrame:
    """Every line, numbered, without the white space at its ends."""
    # A byte-order mark starts each part of files that were joined.
    line = pl.col("line").str.strip_chars().str.strip_prefix("\ufeff")
    return pl.scan_lines(data, row_index_name=ROW, row_index_offset=1).with_columns(line)


def parse_kaldi(lines: pl.LazyFrame) -> pl.DataFrame:
    """An id, white space, then the text, which may be empty."""
    line = pl.col("line")
    return (
        lines.filter(line != "")
        .with_columns(id=line.str.extract(r"^\S+", 0))
        .select(ROW, "id", text=line.str.strip_prefix(pl.col("id")).str.strip_chars_start())
        .collect()
    )


def parse_trn(lines: pl.LazyFrame, path: Path) -> pl.DataFrame:
    """The text, then the id in round brackets. Only the last brackets are the id."""
    line = pl.col("line")
    table = (
        lines.filter(line != "", ~line.str.starts_with(";;"))
        .select(ROW, id=line.str.extract(_TRN, 2), text=line.str.extract(_TRN, 1).str.strip_chars())
        .collect()
    )
    if len(odd := table.filter(pl.col("id").is_null())):
        raise InputError(f"{path}, row {odd[ROW][0]}: a trn line must end with its id in round brackets.")
    return table


def parse_plain(lines: pl.LazyFrame) -> pl.DataFrame:
    return lines.select(ROW, text="line").collect()


def is_trn(sample: Sequence[str]) -> bool:
    ids = [found and found[2] for line in sample if not line.startswith(";;") for found in [re.match(_TRN, line)]]
    return bool(ids) and all(name and re.search("[0-9_-]", name) for name in ids)


def starts_with_ids(sample: Sequence[str]) -> bool | None:
    """Whether these lines are Kaldi text. None if that cannot be told: `alice hello` could be either."""
    cut = [([*line.split(maxsplit=1), ""])[:2] for line in sample]
    chinese = re.compile("[\u3400-\u9fff]")

    def like_id(first: str, rest: str) -> bool:
        if chinese.search(first):  # 空调_001 is an id, but 调到26度 is a sentence
            return bool(rest and re.search(r"[0-9]$|[_-]|\.[a-z]\w\w+$", first))
        if chinese.match(rest) and not re.fullmatch("[A-Z][A-Za-z]{2,}", first):  # but Siri may be spoken
            return True
        return bool(
            re.search(r"[0-9_/\\]|\.[a-z]\w\w+$", first)
            or re.fullmatch("[b-hj-z]|(?:utt|spk|seg|rec|uid)-?[a-z]?", first, re.I)
        )

    if cut and all(re.fullmatch(r"[-+$¥]?[0-9][0-9.,:%]{0,30}", first) for first, _ in cut):
        return _numbers_are_ids(cut)
    share = sum(like_id(*parts) for parts in cut) / max(len(cut), 1)
    firsts = [first for first, _ in cut]
    distinct = len(set(firsts)) == len(firsts)
    if not cut or share > 0.9 or all("\t" in line for line in sample):
        return True
    if distinct and (firsts == ["a"] or (share and max(map(len, firsts)) == 1 and all(map(str.isascii, firsts)))):
        return True
    if share < 0.5 and (not distinct or not any(rest for _, rest in cut) or all(map(chinese.search, firsts))):
        return False
    return None


def _numbers_are_ids(cut: list[list[str]]) -> bool | None:
    """`1 hello` and `2 bye` have ids, but `10086` or `10 minutes` could be either."""
    if not any(rest for _, rest in cut):
        return None
    numbers = {int(first) for first, _ in cut if first.isdigit()}
    counting = any(number + 1 in numbers for number in numbers) or numbers in ({0}, {1})
    padded = any(re.fullmatch("0[0-9]+|[0-9]{5,}", first) for first, _ in cut)
    return counting or padded or None
