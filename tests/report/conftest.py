import shutil
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest
from markdown_it import MarkdownIt

MEDIA = ("r.html", "r.xlsx", "r.xml", "r.md")


@pytest.fixture(scope="session")
def browser(needs):
    from playwright.sync_api import sync_playwright

    program = needs(next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None), "needs Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--mute-audio"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a report. A message in the console, a dialogue or a request to the network fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True), []
    context.set_default_timeout(10_000)

    def open_page(name="r.html", expected=()):
        page = context.new_page()
        page.on("console", lambda message: any(map(message.text.__contains__, expected)) or faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
        page.goto(Path(name).resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture
def everywhere(cli, visit):
    """Runs a command, and gives its outcome and the text that a reader of each medium would see."""

    def run(*words):
        outcome = cli(*words, *(word for name in MEDIA for word in ("--report", name)))
        assert outcome.status != 2, outcome.err
        cells = (cell for sheet in openpyxl.load_workbook("r.xlsx") for row in sheet.values for cell in row)
        elements = ElementTree.parse("r.xml").iter()
        markdown = MarkdownIt().enable(["table", "strikethrough"]).parse(Path("r.md").read_text(encoding="utf-8"))
        return outcome, {
            "terminal": outcome.out + outcome.err,
            "page": visit().inner_text("body"),
            "workbook": "\n".join(str(cell) for cell in cells if cell is not None),
            "junit": "\n".join(text for one in elements for text in (one.text or "", *one.attrib.values())),
            "markdown": "\n".join(
                "".join(part.content for part in block.children or () if part.type == "text") for block in markdown
            ),
        }

    return run


@pytest.fixture
def scenes(write, example):
    """Four commands in two noises at two SNRs, by three speakers. Only babble at 0 dB does harm: 12 of 48 go wrong."""
    heard = {"开机": "关机", "关机": "关急", "制热模式": "至热模", "制冷模式": ""}
    rows = [
        {
            "id": f"{speaker}-{noise}-{snr}-{number}",
            "ref": ref,
            "hyp": wrong if (noise, snr) == ("babble", 0) else ref,
            "audio": f"example/xiaobei_0{number}.flac",
            "intent": "power" if len(ref) == 2 else "mode",
            "speaker": speaker,
            "noise": noise,
            "snr_db": snr,
            "response_s": 0.2 + 0.1 * number,
        }
        for speaker in ("s1", "s2", "s3")
        for noise in ("fan", "babble")
        for snr in (10, 0)
        for number, (ref, wrong) in enumerate(heard.items())
    ]
    return write("scenes.csv", pl.DataFrame(rows).write_csv())
