import openpyxl
import polars as pl
import pytest

import earbench
from earbench.report.workbook import render
from earbench.report.workbook.sheets import sheet_name

EIGHT = [
    "总体指标",
    "标注质量风险",
    "样本明细",
    "意图",
    "其他维度",
    "音节正确的错字",
    "音节和声调均正确",
    "音节正确但声调错误",
]


def book_of(*sources, **options):
    earbench.score(*sources, report="r.xlsx", **options)
    return openpyxl.load_workbook("r.xlsx", rich_text=True)


def records(sheet):
    header, *rows = sheet.rows
    assert len({cell.value for cell in header}) == len(header)
    return [{title.value: cell for title, cell in zip(header, row, strict=True)} for row in rows]


def values(sheet, *titles):
    return [tuple(row[title].value for title in titles) for row in records(sheet)]


def test_the_eight_sheets_come_first_with_frozen_headers_filters_and_widths(scenes):
    table = pl.read_csv(scenes).with_columns(script=pl.col("ref").replace("开机", "请打开空调"), labeller=pl.lit("L7"))
    book = book_of(table)
    assert book.sheetnames[:8] == EIGHT
    for sheet in book.worksheets[1:]:
        assert (sheet.freeze_panes[1:], sheet.auto_filter.ref[:3]) == ("2", "A1:"), sheet.title
        assert all(9 <= column.width <= 57 for column in sheet.column_dimensions.values())
    risks = values(book["标注质量风险"], "风险等级", "相似度", "标注人员")
    assert risks == [("高", 0, "L7")] * 12 + [("低", 1, "L7")] * 36
    assert ("高风险占比", 0.25) in [row[:2] for row in book["总体指标"].values]
    assert values(book["音节和声调均正确"], "期望字", "音节", "声调", "错字数量", "错字") == [
        ("制", "zhi", 4, 3, "至 zhì ×3")
    ]
    assert values(book["音节正确但声调错误"], "期望字", "读音", "错字", "来源样本") == [
        ("机", "jī", "急 jí ×3", "s1-babble-0-1, s2-babble-0-1, s3-babble-0-1")
    ]
    assert sorted(values(book["音节正确的错字"], "期望字")) == [("制",), ("机",)]


def test_an_empty_sheet_says_why(write):
    book = book_of(["开机"], ["开机"], counts_only=True)
    assert book.sheetnames == EIGHT
    for title, cause in (
        ("标注质量风险", "录音文本"),
        ("意图", "intent"),
        ("其他维度", "分组"),
        (EIGHT[7], "--counts-only"),
    ):
        assert cause in book[title]["A1"].value


def test_intents_and_factors_are_sliced_unasked_and_held_to_their_own_limits(scenes, write):
    criteria = write(
        "c.yaml",
        """
        - {require: sentence_accuracy >= 80%, by: intent, limits: {power: 70%}}
        - {require: sentence_accuracy >= 99%, by: intent, where: noise == 'fan'}
        - {require: error_rate <= 20%}
        - {require: error_rate <= 99%, where: snr_db == 0}
        """,
    )
    book = book_of(scenes, criteria=criteria)
    assert values(book["意图"], "意图", "样本数", "句识别率", "句识别率 限值", "句识别率 结论") == [
        ("mode", 24, 0.75, 0.8, "不通过"),
        ("power", 24, 0.75, 0.7, "通过"),
    ]
    cell = records(book["意图"])[0]
    assert (cell["句识别率"].number_format, cell["句识别率 限值"].number_format[:6]) == ("0.00%", '"≥ "0%')
    assert values(book["其他维度"], "维度", "取值", "字错误率", "字错误率 限值", "字错误率 结论")[3:] == [
        ("噪声", "babble", pytest.approx(24 / 72), 0.2, "未达总体限值"),
        ("噪声", "fan", 0, 0.2, "达到总体限值"),
        ("信噪比 (dB)", "0", pytest.approx(24 / 72), 0.2, "未达总体限值"),
        ("信噪比 (dB)", "10", 0, 0.2, "达到总体限值"),
    ]


def test_wrong_characters_are_marked_within_the_cell(write):
    (row,) = records(book_of(["二三四五六七八九十"], ["一二三四五七捌九玖十"])["样本明细"])

    def runs(cell):
        fonts = ((run.text, run.font) for run in cell.value if not isinstance(run, str) and run.font.b)
        return [(text, font.color.rgb[2:], "struck" if font.strike else font.u) for text, font in fonts]

    assert (str(row["标注文本"].value), str(row["识别文本"].value)) == ("二三四五六七八九十", "一二三四五七捌九玖十")
    assert runs(row["标注文本"]) == [("六", "1F5FBF", "struck"), ("八", "D0190D", "single")]
    assert runs(row["识别文本"]) == [("一", "B36200", "double"), ("捌", "D0190D", "single"), ("玖", "B36200", "double")]
    assert row["错误明细"].value == "插入 一; 删除 六; 八→捌 (bā→bā 同音); 插入 玖"
    assert [row[title].value for title in ("正确", "替换", "删除", "插入")] == [7, 1, 1, 2]


def test_ids_stay_text_and_clips_are_named_from_the_workbook(write):
    table = write("t.csv", "id,ref,hyp,audio,snr_db\n007,a,a,clips/a.wav,-5\n")
    assert values(book_of(table)["Trials"], "ID", "Audio", "SNR (dB)") == [("007", "clips/a.wav", -5)]


def test_past_the_row_limit_the_worst_rows_stay_and_the_rest_are_counted(write, monkeypatch):
    assert render.MOST_ROWS + 4 <= 1_048_576
    monkeypatch.setattr(render, "MOST_ROWS", 3)
    book = book_of(["a b"] * 10, ["a b"] * 8 + ["a", "x y"])
    assert values(book["Trials"], "Errors")[:4] == [(2,), (1,), (0,), (None,)]
    assert book["Trials"]["A6"].value == "7 more not shown"
    assert book["Overall"]["A3"].value == "Trials: 7 more not shown"


def test_past_the_cell_limit_the_text_is_cut_and_says_so(write):
    # Excel counts a character outside the basic plane as two.
    (row,) = records(book_of(["好𠀀" * 15_000], ["号" + "𠀀好" * 14_999], lang="en", normalize="none")["Trials"])
    for title in ("Reference", "Reference as written"):
        text = str(row[title].value)
        kept, _, note = text.partition(" … ")
        assert 32_000 < len(text.encode("utf-16-le")) // 2 <= 32_767
        assert note == f"{30_000 - len(kept):,} more characters not shown"


def test_sheet_names_are_ones_that_excel_accepts():
    assert sheet_name("a/b:[c]", []) == "a b  c"
    assert sheet_name("x" * 40, ["X" * 31]) == "x" * 29 + " 2"
