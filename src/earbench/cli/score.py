"""`earbench score`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.score import score
from earbench.cli import options
from earbench.cli.output import show
from earbench.model.verdict import Status

SUMMARY = "score a run, a table, or references against hypotheses"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="RUN|TABLE|REF",
        help="a run folder, a table with ref and hyp, or the references",
    )
    parser.add_argument("hyp", type=Path, nargs="?", metavar="HYP", help="the hypotheses")
    parser.add_argument("--counts-only", action="store_true", help="only count the edits, which is quicker")
    options.add_slicing(parser)
    judging = options.add_require(parser, "error_rate<=5%")
    judging.add_argument(
        "--criteria",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="limits in a YAML file, overall or per slice",
    )
    options.add_rules(parser)
    options.add_reading(parser)
    options.add_outputs(parser, "a row per trial with its edits")


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    return show(score(**arguments), as_json, arguments["lang"])
