import json
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import earbench
from earbench.report.page import listing


@pytest.fixture
def page(scenes, visit):
    earbench.score(scenes, require=["sentence_accuracy>=90%", "response_s.p90<=1"], report="r.html", lang="en")
    return visit()


def ids(page):
    return page.locator("main .case .who b").all_inner_texts()


def rows(place):
    return [" ".join(text.split()) for text in place.locator("tbody tr").all_inner_texts()]


def test_the_first_screen_says_that_it_failed_and_where(page):
    assert page.inner_text("#answer strong") == "FAIL"
    assert rows(page.locator("#verdicts"))[0].startswith("FAIL Sentence accuracy sentence_accuracy>=90% 75.00%")
    worst = [row.split(" [")[0] for row in rows(page.locator("#worst"))]
    assert worst == ["babble Noise 24 50.00%", "0 SNR (dB) 24 50.00%"]
    box = page.locator("#glance").bounding_box()
    assert box["y"] + box["height"] < 800


def test_search_finds_text_pinyin_and_ids(page):
    for words, found in (("关急", 3), ("zhi babble", 3), ("S2-FAN", 8), ("制热 s1", 4), ("nowhere", 0)):
        page.get_by_role("searchbox").fill(words)
        assert len(ids(page)) == found, words
    assert page.inner_text(".count") == "Nothing matches."


def test_filters_combine(page):
    page.locator(".filters").get_by_label("Outcome").select_option("wrong")
    assert len(ids(page)) == 9
    page.get_by_label("Kind of error").select_option("tone")
    page.locator(".filters").get_by_label("Speaker").select_option("s2")
    assert ids(page) == ["s2-babble-0-1"]
    assert page.inner_text(".count") == "Showing 1 of 1"


def test_trials_come_worst_first_and_can_be_sorted_and_shown_in_full(page):
    assert page.inner_text(".count") == "Showing 25 of 48"
    page.get_by_role("button", name="Show more").click()
    errors = [int(text) for text in page.locator("main .numbers span:first-child b").all_inner_texts()]
    assert errors == [4] * 3 + [2] * 3 + [1] * 6 + [0] * 36
    page.get_by_label("Sort by").select_option(label="ID")
    assert ids(page)[:5] == [*(f"s1-babble-0-{n}" for n in range(4)), "s1-babble-10-0"]
    page.get_by_label("Sort by").select_option(label="Response time")
    assert {name[-1] for name in ids(page)[:12]} == {"3"}
    page.get_by_role("button", name="Reverse").click()
    assert {name[-1] for name in ids(page)[:12]} == {"0"}


def test_the_reference_stands_above_the_hypothesis_with_pinyin_and_marks_that_need_no_colour(page):
    page.get_by_role("searchbox").fill("s1-babble-0-2")
    steps = page.locator("main .steps .step")
    cells = steps.evaluate_all("steps => steps.map(step => [...step.children].map(cell => cell.textContent))")
    assert cells == [["zhì", "制", "至", "zhì"], ["", "热", "热", ""], ["", "模", "模", ""], ["", "式", "", "D"]]
    above, below = (cell.bounding_box() for cell in steps.first.locator("b").all())
    assert (above["x"], above["y"] < below["y"]) == (below["x"], True)
    expect(steps.last.locator("b").first).to_have_css("text-decoration-line", "line-through")


def plays(page):
    page.locator("main").get_by_role("button", name=re.compile("Play|播放")).first.click()
    for _ in range(100):
        if page.evaluate("document.querySelector('audio').currentTime > 0"):
            return True
        if page.locator(".fault").count():
            return False
        page.wait_for_timeout(50)
    raise AssertionError("neither played nor said why not")


def test_clips_are_linked_and_play_after_the_folder_is_moved(write, example, visit):
    write("old/clips/开 #1%.flac", (example / "xiaobei_00.flac").read_bytes())
    earbench.score(write("old/t.csv", "ref,hyp,audio\n开机,关机,clips/开 #1%.flac\n"), report="old/out/r.html")
    Path("old").rename("new")
    assert "data:audio" not in Path("new/out/r.html").read_text(encoding="utf-8")
    assert plays(visit("new/out/r.html"))
    shutil.rmtree("new/clips")
    assert not plays(visit("new/out/r.html", expected=["ERR_FILE_NOT_FOUND"]))


def test_only_audio_is_embedded_and_only_once(write, example, visit):
    write("notes.wav", "private notes")
    clip = "example/xiaobei_00.flac"
    table = write("t.csv", f"ref,hyp,audio\na b,c d,{clip}\na,b,{clip}\na,b,notes.wav\na,b,absent.wav\n")
    earbench.score(table, report="r.html", embed_audio=True)
    shutil.rmtree(example)
    assert Path("r.html").read_text(encoding="utf-8").count("data:audio") == 1
    page = visit()
    assert plays(page)
    assert page.locator("main .play").count() == 3
    assert re.findall(r"Clips (\w+)[^:]*: 1", page.inner_text("#facts")) == ["inside", "linked", "not"]


def test_the_charts_draw_the_numbers(page):
    curves = page.get_by_role("img", name="Sentence accuracy against SNR")
    assert curves.locator("title").all_text_contents() == [
        "babble 0.00%",
        "babble 100.00%",
        "fan 100.00%",
        "fan 100.00%",
    ]
    assert curves.locator(".limit").count() == 1
    commands = page.get_by_role("img", name="Command confusions").locator("title").all_text_contents()
    assert {"开机 → 开机: 9", "开机 → 关机: 3", "关机 → (other): 3", "制冷模式 → (no answer): 3"} <= set(commands)
    assert sum(int(tip.split(": ")[1]) for tip in commands) == 48
    for name, tip in (("Initials", "k → g: 3"), ("Finals", "ai → uan: 3"), ("Tones", "1 → 2: 3")):
        assert page.get_by_role("img", name=name).locator("title").all_text_contents() == [tip]
    times = page.get_by_role("img", name="Response time")
    assert [tip.split(": ")[1] for tip in times.locator("title").all_text_contents()] == ["12"] * 4
    assert "P90 ≤ 1 s" in times.text_content()

    babble = page.locator("table.slices tr", has_text="babble")
    point, span, limit = (babble.locator(part).bounding_box() for part in ("circle", ".range", ".limit"))
    assert span["x"] < point["x"] < span["x"] + span["width"] < limit["x"]


@pytest.mark.parametrize("lang", ["zh", "en"])
def test_the_page_fits_a_phone_and_prints_without_its_controls(lang, scenes, visit):
    earbench.score(scenes, require="sentence_accuracy>=90%", report="r.html", lang=lang)
    page = visit()
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#glance .scroll").evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)") == [
        0,
        0,
    ]
    page.emulate_media(media="print")
    assert [page.locator(part).first.is_visible() for part in ("nav", ".controls", "#answer")] == [False, False, True]


def test_a_long_table_unfolds(write, visit):
    table = pl.DataFrame({"ref": "a", "hyp": "b", "speaker": [f"s{n % 30}" for n in range(60)]})
    earbench.score(table, report="r.html")
    page = visit()
    shown = page.locator("table.slices", has_text="s29").locator("tbody tr:visible")
    assert shown.count() == 12
    page.get_by_role("button", name="18 more rows").click()
    assert shown.count() == 30


def test_a_large_set_keeps_its_worst_rows_and_says_how_many_it_left_out(write, visit, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ROWS", 10)
    earbench.score(["a b"] * 1_200, ["a b"] * 1_199 + ["x"], report="r.html")
    page = visit()
    assert "first 10 of 1,200 rows, and leaves out 1,190" in page.inner_text(".left-out")
    assert page.locator("main .case .tag").all_inner_texts() == ["wrong"] + ["correct"] * 9


def test_long_texts_cannot_swell_the_page(write):
    words = " ".join(f"w{n}" for n in range(900))
    factors = {f"note{n}": "长" * 400 for n in range(12)}
    table = pl.DataFrame({"ref": [words] + ["a"] * 999, "hyp": [words.replace("w", "x")] + ["b"] * 999, **factors})
    earbench.score(table, report="r.html", normalize="none")
    text = Path("r.html").read_text(encoding="utf-8")
    assert len(text.encode()) < 6_000_000
    data = json.loads(re.findall(r'<script type="application/json">(.*?)</script>', text)[-1])
    steps, more = data["rows"][0][2]
    assert more == f"{900 - (len(steps) - 1):,} more edits not shown"
    assert f"leaves out {1_000 - len(data['rows']):,}." in text
