"""`earbench demo`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.demo import demo
from earbench.cli import options
from earbench.cli.output import progress, show
from earbench.model.text import printable
from earbench.model.verdict import Status

SUMMARY = "the whole pipeline on a bundled example, offline"
_CLOSING = {
    "en": """
The voices and noises are synthetic. The recogniser is PocketSphinx's English model.
Report: {report}
To edit: experiment.csv, scenes.yaml and criteria.yaml in {example}""",
    "zh": """
语音和噪声均为合成。识别引擎是 PocketSphinx 的英文模型。(For English: --lang en)
报告: {report}
可编辑: {example} 中的 experiment.csv、scenes.yaml 和 criteria.yaml""",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("earbench-demo"),
        metavar="DIR",
        help="where to leave the report, the run and the example (default: earbench-demo)",
    )
    options.add_jobs(parser)
    options.add_lang(parser)


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    with progress() as advance:
        found = demo(**arguments, progress=advance)
    show(found, as_json, arguments["lang"])
    if not as_json:
        folder = printable(str(arguments["output"]))
        closing = _CLOSING[arguments["lang"] or "zh"]
        print(closing.format(report=Path(folder, "report.html"), example=Path(folder, "example")))
    return Status.DONE
