"""What a report adds to scoring, how large it is, and how soon the page opens. Prints a Markdown table.

python benchmarks/reports.py [ROWS:ENDING ...] [--repeats N] [--seed S]

Opening the page needs Chromium and the `test` extra.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from itertools import groupby
from pathlib import Path

import corpus
from measure import race
from playwright.sync_api import sync_playwright

_USUAL = ["7000:html", "7000:xlsx", "1000000:html"]


def seconds_to_open(path: Path, repeats: int) -> float:
    """From asking for the file to the first frame that has the trials in it, in a browser that is running."""
    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(repeats):
            page = browser.new_page(offline=True)
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("main .case")
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            times.append(time.perf_counter() - start)
            page.close()
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="*", default=_USUAL, help=f"default: {' '.join(_USUAL)}")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    titles = ("Rows", "Language", "Report", "Scoring s", "Report adds s", "Peak MB", "File MB", "Opens in s")
    print("|", " | ".join(titles), "|\n|" + "---|" * len(titles))
    for size, wanted in groupby((report.split(":") for report in options.reports), lambda report: int(report[0])):
        endings = [ending for _, ending in wanted]
        for language in ("zh", "en"):
            with tempfile.TemporaryDirectory() as folder:
                files = corpus.write_kaldi(corpus.rows(language, size, options.seed, untidy=True), Path(folder))
                score = [sys.executable, "-m", "earbench", "score", *files]
                paths = {ending: Path(folder, f"report.{ending}") for ending in endings}
                commands = {ending: [*score, "--report", str(path)] for ending, path in paths.items()}
                costs = race({"": score, **commands}, options.repeats)
                for ending, path in paths.items():
                    cost, alone = costs[ending], costs[""].seconds
                    opens = f"{seconds_to_open(path, options.repeats):.2f}" if ending == "html" else ""
                    cells = (f"{size:,}", language, ending, f"{alone:.2f}", f"{cost.seconds - alone:.2f}")
                    sizes = (f"{cost.megabytes:.0f}", f"{path.stat().st_size / 1e6:.1f}")
                    print("|", " | ".join((*cells, *sizes, opens)), "|", flush=True)


if __name__ == "__main__":
    main()
