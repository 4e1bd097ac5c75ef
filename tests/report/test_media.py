"""What must hold in every medium alike."""

import json
import os
import re
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import polars as pl
import pytest

import earbench
from earbench.scoring.metrics import METRICS, Count, Duration, Rate

HOSTILE = {
    "</script><script>alert(1)</script>": "</script><script>alert(1)</script>",
    "<!--<img src=x onerror=alert(1)>": "<!--<img src=x onerror=alert(1)>",
    "=1+1": "=1+1",
    "<r><t>x</t></r>": "<r><t>x</t></r>",
    "a|b*c*[d](http://e)&amp;`f`": "a|b*c*[d](http://e)&amp;`f`",
    "\x1b[2Jred": r"\x1b[2Jred",
    "nul\x00l\uffff\u202e": r"nul\x00l\uffff\u202e",
}


def lacking(texts, *phrases):
    return [(medium, phrase) for medium, text in texts.items() for phrase in phrases if phrase not in text]


@pytest.mark.parametrize(("text", "shown"), HOSTILE.items(), ids=range(len(HOSTILE)))
def test_a_transcript_an_id_a_factor_and_its_name_stay_text(text, shown, write, everywhere):
    rows = [{"id": f"i{text}", "ref": "a", "hyp": "b", f"n{text}": f"f{text}"}]
    rows.append({"id": "2", "ref": text, "hyp": "", f"n{text}": "g"})
    table = write("t.jsonl", "\n".join(map(json.dumps, rows)))
    outcome, texts = everywhere("score", table, "--normalize", "none", "--by", f"n{text}")
    assert lacking(texts, *(start + shown for start in "inf")) == []
    # With those three gone, what is left is the transcript. The page and Markdown mark its words one by one.
    rest = {medium: "".join(re.sub(f"[inf]{re.escape(shown)}", "", seen).split()) for medium, seen in texts.items()}
    assert lacking(rest, *shown.split()) == []
    for written in (outcome.out, *(Path(f"r.{end}").read_text(encoding="utf-8") for end in ("html", "xml", "md"))):
        assert not set(written) & set("\x00\x1b\u202e")
    data = re.findall(r'"application/json">(.*)</script>', Path("r.html").read_text(encoding="utf-8"))
    assert {"<" in part for part in data} == {False}
    assert "f" not in {cell.data_type for sheet in openpyxl.load_workbook("r.xlsx") for row in sheet for cell in row}


def test_a_new_metric_appears_everywhere_with_no_change_to_the_reports(monkeypatch, write, everywhere):
    for metric in (
        Rate("wake_rate", "Wake rate", "唤醒率", pl.col("woke"), pl.col("woke").is_not_null(), higher_is_better=True),
        Count("stall_count", "Stalls", "卡顿次数", pl.col("stalls")),
        Duration("wake_s", "Wake delay", "唤醒时延"),
    ):
        monkeypatch.setitem(METRICS, metric.name, metric)
    rows = pl.DataFrame({"ref": "开", "hyp": "开", "woke": [1, 0, 1, 1], "stalls": [700, 77, 0, 0], "wake_s": 0.25})
    table = write("t.jsonl", rows.write_ndjson())
    _, texts = everywhere("score", table)
    assert lacking(texts, "唤醒率", "卡顿次数", "777", "唤醒时延", "0.25") == []
    assert lacking(texts, "75.00%") == [("workbook", "75.00%")]
    _, texts = everywhere("compare", table, table, "--lang", "en")
    assert lacking(texts, "Wake rate", "Stalls", "Wake delay P90") == []


def test_missing_and_extra_cases_are_named_everywhere(write, everywhere):
    files = write("ref.txt", "u1 turn it on\nu2 off\n"), write("hyp.txt", "u1 turn it on\nu9 what\n")
    _, texts = everywhere("score", *files)
    assert lacking(texts, "1 with no hypothesis, counted as deletions: u2", "1 with no reference, not scored: u9") == []


def test_an_unfinished_run_never_looks_like_a_pass(write, example, everywhere, visit):
    cases = write(
        "c.csv", "id,ref,audio\na,开机,example/xiaobei_00.flac\nb,关机,bad.wav\nc,关机,example/xiaobei_01.flac\n"
    )
    write("bad.wav", "not audio")
    earbench.run(cases, f"pocketsphinx:{example / 'commands.txt'}", "run", jobs=1)
    log = Path("run/trials.jsonl")
    log.write_bytes(b"".join(line for line in log.read_bytes().splitlines(True) if json.loads(line)["case"] != "c"))

    outcome, texts = everywhere("score", "run", "--require", "n>=1", "--lang", "en")
    assert outcome.status == 3
    assert lacking(texts, "INCOMPLETE", "so the run is unfinished: c", "fault of the bench: b", "pocketsphinx") == []
    assert visit().inner_text("#answer strong") == "INCOMPLETE"
    assert ElementTree.parse("r.xml").getroot().attrib["errors"] == "1"


def test_synthetic_voices_simulated_rooms_and_a_filter_are_declared(write, everywhere):
    table = write(
        "t.csv", "ref,hyp,synthetic,simulated_room,set\na,a,true,true,x\nb,b,true,,x\nc,c,false,,x\nd,d,true,,y\n"
    )
    outcome, texts = everywhere("score", table, "--where", "set == 'x'")
    assert lacking(texts, "synthetic in 2 of 3 cases", "simulated in 1 of 3 cases", "where set == 'x'") == []
    assert outcome.err == ""


def test_the_raw_rate_the_signature_and_the_inputs_are_everywhere(write, everywhere):
    _, texts = everywhere("score", write("t.csv", "ref,hyp\n调到二十六度,调到26度。\n"))
    assert lacking(texts, "归一化前字错误率", "normalize:default", "t.csv", "报告时间") == []


def test_a_comparison_and_an_audit_reach_every_medium(scenes, write, everywhere):
    perfect = write("perfect.csv", pl.read_csv(scenes).with_columns(hyp="ref").write_csv())
    outcome, texts = everywhere("compare", perfect, scenes, "--by", "noise", "--require", "newly_broken<=0")
    assert outcome.status == 1
    assert lacking(texts, "不通过", "新增错误", "babble", "s1-babble-0-3") == []

    labels = write(
        "l.csv",
        "id,script,ref,labeller,hyp1,hyp2\nk1,打开空调,打开空调,L1,打开空调,打开空调\nk2,制冷,关机,L2,制冷,制冷\n",
    )
    outcome, texts = everywhere("audit", labels, "--require", "high_risk_rate<=1%")
    assert outcome.status == 1
    assert lacking(texts, "不通过", "高风险占比", "L2", "k2", "存疑标注") == []


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("id,ref,hyp\n1,,\n", []),
        ("ref,hyp,snr_db,speaker\n,啊,5,a\n,,,b\n", ["--require", "error_rate<=5%"]),
        ("ref,hyp,snr_db,intent\n开,关,5,a\n", ["--where", "snr_db > 9", "--require", "error_rate<=5%"]),
        ("ref,hyp,script,intent\n开 a,关 b,开,x\n开,开,,\n", ["--counts-only", "--by", "intent"]),
        (
            "ref,hyp,slice,steps,stacked,n\n打开 空调,打开 电视,a,b,c,d\n关,关,e,f,g,h\n",
            ["--unit", "word", "--by", "slice"],
        ),
        ("ref,hyp,response_s,x\nab,ac,inf,nan\nab,ab,0,1\n", ["--unit", "char", "--require", "substitutions<=0"]),
    ],
)
def test_odd_tables_get_every_report(table, options, write, everywhere):
    _, texts = everywhere("score", write("t.csv", table), "--lang", "en", *options)
    assert lacking(texts, "Error rate", "Signature") == []
    assert [medium for medium, text in texts.items() if "None" in text or "nan%" in text] == []


def test_the_language_follows_the_data_unless_it_is_given(write, cli):
    chinese, english = write("zh.csv", "ref,hyp\n打开 WiFi,\n,\n"), write("en.csv", "ref,hyp\non,\noff,\n开,开\n")
    assert all(term in cli("score", chinese).out for term in ("字错误率", "句错误率", "拒识率"))
    assert "Error rate" in cli("score", english).out
    assert "Error rate" in cli("score", chinese, "--lang", "en").out
    assert "字错误率" in cli("score", english, "--lang", "zh").out
    assert "unknown language 'fr'" in cli("score", english, "--lang", "fr").message


def test_a_workbook_that_is_open_elsewhere_is_left_whole_and_the_other_reports_are_written(
    scenes, write, cli, monkeypatch
):
    def replace_unless_open(source, target, replace=os.replace):
        if Path(target).suffix == ".xlsx":  # as Windows answers for a file that Excel holds
            raise PermissionError(13, "Permission denied")
        replace(source, target)

    old = write("out/r.xlsx", "the old report")
    monkeypatch.setattr(os, "replace", replace_unless_open)
    message = cli("score", scenes, "--report", old, "--report", "out/r.md").message
    assert "r.xlsx: cannot be written: Permission denied. Close it if another program has it open." in message
    assert old.read_text(encoding="utf-8") == "the old report"
    assert sorted(path.name for path in old.parent.iterdir()) == ["r.md", "r.xlsx"]


def test_a_full_disk_leaves_no_half_of_a_workbook(scenes, cli, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("zipfile.ZipFile.write", full)
    assert "cannot be written: No space left" in cli("score", scenes, "--report", "out/r.xlsx").message
    assert list(Path("out").iterdir()) == []


def test_a_name_that_cannot_be_a_report_is_refused(scenes, cli):
    assert ".html, .htm, .xlsx, .xml, .md" in cli("score", scenes, "--report", "r.pdf").message
    Path("folder.html").mkdir()
    assert "folder.html: cannot be written" in cli("score", scenes, "--report", "folder.html").message
