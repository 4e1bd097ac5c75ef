"""Options that several commands share. Each is stored under the name of the Python function's parameter."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any


class _Column(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        value: str | Sequence[Any] | None,
        _: str | None = None,
    ) -> None:
        column, _, header = str(value).partition("=")
        if not (column and header):
            parser.error(f"--column needs COLUMN=HEADER, such as ref=标注, not '{value}'")
        namespace.columns = {**(namespace.columns or {}), column.strip().lower(): header.strip()}


def add_reading(parser: argparse.ArgumentParser, *, transcripts: bool = True) -> None:
    group = parser.add_argument_group("reading files")
    group.add_argument(
        "--column",
        dest="columns",
        action=_Column,
        metavar="COLUMN=HEADER",
        help="say which header holds a known column, as in ref=标注",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook, if several could hold the data")
    if transcripts:
        group.add_argument("--tier", metavar="NAME", help="the tier of a TextGrid, if several have labels")
        group.add_argument(
            "--format",
            metavar="NAME",
            help="kaldi, lines, trn, table, textgrid or audacity, if the files do not show which",
        )


def add_rules(parser: argparse.ArgumentParser, *, unit: bool = True) -> None:
    group = parser.add_argument_group("what counts as an error")
    group.add_argument(
        "--normalize",
        default="default",
        metavar="NAME",
        help="default, none, wenet, whisper or whisper-basic",
    )
    if unit:
        group.add_argument(
            "--unit",
            default="mixed",
            metavar="NAME",
            help="mixed (the default: each Han character, and each other word), char or word",
        )
    group.add_argument("--ignore", action="append", default=[], metavar="WHAT", help="fillers or erhua")
    group.add_argument(
        "--equivalents", type=Path, metavar="FILE", help="phrases that count as the same, a group a line"
    )
    group.add_argument("--dictionary", type=Path, metavar="FILE", help="your own readings, such as: 调高 tiao2 gao1")


def add_slicing(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("slices")
    group.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="COLUMN",
        help="slice by a column; a,b crosses two; snr_db:0:10 or snr_db/5 makes bins; may repeat",
    )
    group.add_argument(
        "--where",
        metavar="CONDITION",
        help="""keep only the rows that meet it: 'intent == "mode" and snr_db >= 10'""",
    )
    group.add_argument("--meta", type=Path, metavar="FILE", help="a table of more columns by id, or Kaldi's utt2spk")
    group.add_argument("--keywords", type=Path, metavar="FILE", help="keywords by id, or one list for every row")


def add_require(parser: argparse.ArgumentParser, example: str, *, evidence: bool = True) -> Any:
    group = parser.add_argument_group("judging")
    group.add_argument(
        "--require",
        action="append",
        default=[],
        metavar="CRITERION",
        help=f"a limit, such as '{example.replace('%', '%%')}'; may repeat",
    )
    if evidence:
        group.add_argument(
            "--evidence",
            default="default",
            metavar="NAME",
            help="strict: an interval that crosses the limit is inconclusive; none: judge the value alone",
        )
    return group


def add_outputs(parser: argparse.ArgumentParser, rows: str) -> None:
    group = parser.add_argument_group("files to write")
    group.add_argument("--details", type=Path, metavar="FILE", help=f"{rows}, as .jsonl, .csv, .tsv or .parquet")
    group.add_argument(
        "--report",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a report, as .html, .xlsx, .xml (JUnit) or .md; may repeat",
    )

    group.add_argument(
        "--embed-audio", action="store_true", help="put the clips inside the HTML report, not links to them"
    )
    add_lang(parser)


def add_lang(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang", metavar="zh|en", help="the language of the summary and reports (default: that of the data)"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="how many cases at once (default: one per core)")
