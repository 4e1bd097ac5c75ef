"""Results go to standard output. Progress and warnings go to standard error."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from earbench.model.text import printable

if TYPE_CHECKING:
    from earbench.model.verdict import Status
    from earbench.report.describe import Findings

_LOG_EVERY_S = 10


def warn(message: str) -> None:
    print(f"earbench: {printable(message)}", file=sys.stderr)


def print_json(document: dict[str, Any]) -> None:
    # JSON is UTF-8, whatever the console's code page is.
    sys.stdout.flush()
    sys.stdout.buffer.write((json.dumps(document, ensure_ascii=False, default=str) + "\n").encode(errors="replace"))


def show(found: Findings, as_json: bool, lang: str | None = None) -> Status:
    from earbench.report.describe import describe, with_cases

    # Like the errors and the progress beside them, warnings are in English unless a language was asked for.
    report = describe(found, lang or "en")
    if as_json:
        print_json(found.to_dict())
    else:
        from earbench.report import terminal

        print(terminal.render(report if lang else describe(found), colour=_has_colour()), flush=True)
    for notice in report.notices:
        if notice.level != "note":
            warn(with_cases(notice, report.say))
    return found.status


def _has_colour() -> bool:
    # The old Windows console prints colour codes as text. Windows Terminal, which sets WT_SESSION, does not.
    understood = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    return understood and sys.stdout.isatty() and not os.environ.get("NO_COLOR")


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line now and then in a log."""
    if not sys.stderr.isatty():
        last = -float("inf")

        def log(done: int, total: int) -> None:
            nonlocal last
            if done == total or time.monotonic() - last > _LOG_EVERY_S:
                last = time.monotonic()
                warn(f"{done:,}/{total:,} cases")

        yield log
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (bars.SpinnerColumn(), bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
