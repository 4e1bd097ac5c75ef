"""`earbench run`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.run import run
from earbench.cli import options
from earbench.cli.build import add_scene_options
from earbench.cli.output import print_json, progress, warn
from earbench.model.text import printable
from earbench.model.verdict import Status

SUMMARY = "play cases to a recogniser; the same command again resumes"
_FAULTS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", type=Path, metavar="CASES", help="a table with audio and ref, and any scene columns")
    parser.add_argument(
        "--target",
        required=True,
        help="pocketsphinx, pocketsphinx:COMMANDS.txt, python:MODULE:FUNCTION or command:'PROGRAM {audio}'",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="RUN", help="the run folder")
    parser.add_argument(
        "--timeout",
        dest="timeout_s",
        type=float,
        metavar="S",
        help="seconds to wait for each answer (default: 30 plus twice the clip's length)",
    )
    options.add_jobs(parser)
    add_scene_options(parser)
    options.add_reading(parser, transcripts=False)


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    with progress() as advance:
        played = run(**arguments, progress=advance)
    for note in played.notes:
        warn(note)
    # The bench's own faults first: they are the ones that the user has to mend.
    faults = sorted(played.faults, key=lambda fault: fault["ending"] != "error")
    for fault in faults[:_FAULTS_SHOWN]:
        warn(f"case '{fault['id']}': {fault['ending']}: {fault['detail']}")
    if len(faults) > _FAULTS_SHOWN:
        warn(f"and {len(faults) - _FAULTS_SHOWN:,} more, listed in {played.path / 'trials.jsonl'}")
    if as_json:
        print_json(played.to_dict())
        return played.status
    endings = ", ".join(f"{count:,} {ending}" for ending, count in played.endings.items())
    earlier = f" {played.cases - played.played:,} were done before, and were not played again." * (
        played.played < played.cases
    )
    print(f"{played.cases:,} cases: {endings}.{earlier}")
    if played.status != Status.DONE:
        print("Mend the cases that ended in an error, then give the same command again to play them.")
    print(printable(f"Next: earbench score {played.path}"))
    return played.status
