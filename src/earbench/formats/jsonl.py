"""JSON Lines in: one record a line."""

import json
import re
from collections.abc import Mapping

import polars as pl

from earbench.formats.header import ROW
from earbench.model.errors import InputError

MAX_DEPTH = 100


def parse_json(data: bytes, origin: object) -> pl.DataFrame:
    """JSON Lines, or one JSON list of records."""
    if not re.match(rb"\s*\[", data):
        return parse_jsonl(data, origin)
    try:
        return parse_jsonl("\n".join(map(json.dumps, json.loads(data))).encode(), origin)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin}: not a JSON list of records: {error}.") from None


def parse_jsonl(data: bytes, origin: object, schema: Mapping[str, pl.DataType] | None = None) -> pl.DataFrame:
    """The records, each with its line number. A key that first appears on the last line is still found."""
    lines = pl.read_lines(data).with_row_index(ROW, 1).filter(pl.col("line").str.contains(r"\S"))
    if lines.is_empty():
        return pl.DataFrame(schema={ROW: pl.UInt32, **(schema or {})})
    _refuse_deep_nesting(lines, origin)
    try:
        records = pl.read_ndjson(data, schema=schema, infer_schema_length=None)
    except pl.exceptions.PolarsError:
        # Polars does not say which line is wrong, and refuses the NaN that Python writes for an empty cell.
        strict = "\n".join(_strict(line, f"{origin}, row {row}") for row, line in lines.iter_rows())
        try:
            records = pl.read_ndjson(strict.encode(errors="replace"), schema=schema, infer_schema_length=None)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{origin}: the records do not form a table: {str(error).splitlines()[0]}") from None
    return records.with_columns(lines[ROW])


def _strict(line: str, origin: str) -> str:
    try:
        record = json.loads(line, parse_constant=lambda _: None)
    except ValueError as error:
        raise InputError(f"{origin}: not a JSON record: {getattr(error, 'msg', error)}.") from None
    if not isinstance(record, dict):
        raise InputError(f"{origin}: not a JSON record: it is not an object.")
    return json.dumps(record, ensure_ascii=False)


def _refuse_deep_nesting(lines: pl.DataFrame, origin: object) -> None:
    # The parser recurses, and would overflow its stack.
    brackets = pl.col("line").str.replace_all(r'"(?:[^"\\]|\\.)*"|[^\[\]{}"]+', "")
    suspects = lines.filter(pl.col("line").str.count_matches(r"[\[{]") > MAX_DEPTH).with_columns(brackets)
    for row, line in suspects.iter_rows():
        depth = 0
        for bracket in line:
            depth += 1 if bracket in "[{" else -1
            if depth > MAX_DEPTH:
                raise InputError(f"{origin}, row {row}: nested deeper than the limit of {MAX_DEPTH}.")
