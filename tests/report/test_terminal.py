import re
import subprocess
import sys

from rich.cells import cell_len

import earbench
from earbench.report import terminal
from earbench.report.describe import describe


def block(text, title):
    return next(part for part in text.split("\n\n") if part.startswith(title)).split("\n")[1:]


def test_chinese_columns_line_up(write, cli):
    table = write("t.csv", "ref,hyp,speaker\n开机,关机,张三丰\n开机,开机,bob\n制冷,制冷,Ａe\u0301\n")
    lines = block(cli("score", table, "--by", "speaker").out, "按说话人")
    assert len(lines) == 4
    assert len({cell_len(line[: line.index("%")]) for line in lines[1:]}) == 1
    assert cell_len(lines[0][: lines[0].index("样本数") + 3]) == cell_len(lines[1][: lines[1].index(" 1 ") + 2])


def test_the_worst_rows_show_the_reference_above_the_hypothesis(write, cli):
    table = write("t.csv", "id,ref,hyp\nu1,好,好\nu2,打开 wifi 开关,请打开 wife 开\n")
    assert block(cli("score", table).out, "样本明细") == [
        "  u2  误识  错误数 3",
        "    标注文本  **打开 wifi 开关",
        "    识别文本  请打开 wife 开**",
        "              I      S      D",
        "  … 另有 1 行未列出",
    ]


def test_the_error_rate_comes_first_and_the_answer_last(scenes, cli):
    text = cli("score", scenes, "--require", "sentence_accuracy>=80%", "--lang", "en").out
    assert re.findall(r"[\d.]+%(?= +\[)", text)[0] == "16.67%"
    assert text.splitlines()[-1] == "FAIL  1 criterion: 1 failed (1 within noise)."


def test_without_criteria_nothing_is_called_a_pass(write, cli):
    assert cli("score", write("t.csv", "ref,hyp\na,a\n")).out.splitlines()[-1] == "NOT JUDGED  No limit was set."


def test_colour_changes_nothing_else(scenes):
    report = describe(earbench.score(scenes, require="error_rate<=1%", by="noise"))
    coloured = terminal.render(report, colour=True)
    assert "\x1b[1;31m不通过" in coloured
    assert re.sub(r"\x1b\[[\d;]+m| +(?=\x1b\[0m$)", "", coloured).split() == terminal.render(report).split()


def test_the_summary_imports_no_writer_and_slices_only_what_was_asked(scenes):
    program = (
        "import sys; from earbench.cli.main import main; main(['score', 'scenes.csv', '--lang', 'en']);"
        "print(sorted({'jinja2', 'rich', 'xlsxwriter', 'markupsafe'} & set(sys.modules)))"
    )
    text = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True, encoding="utf-8").stdout
    assert text.splitlines()[-1] == "[]"
    assert "By speaker" not in text
