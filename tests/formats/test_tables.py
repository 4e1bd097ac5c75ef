import datetime
import gzip
import json

import openpyxl
import polars as pl
import pytest
import xlsxwriter

import earbench

ROWS = [("007", "打开空调", "打开空条", 10), ("008", "null", "NA", -5), ("009", 'say "on", please', "", 0)]
CLEAN = 'id,ref,hyp,snr_db\n007,打开空调,打开空条,10\n008,null,NA,-5\n009,"say ""on"", please",,0\n'
CHINESE = CLEAN.replace("id,ref,hyp,snr_db", "编号,标注文本,识别文本,信噪比(dB)")
JSONL = "".join(json.dumps(dict(zip(("id", "ref", "hyp", "snr_db"), row, strict=True))) + "\n" for row in ROWS)


def read(path, columns=("id", "ref", "hyp", "snr_db"), **options):
    return earbench.score(path, **options).details.select(columns).rows()


def workbook(path, *sheets):
    with xlsxwriter.Workbook(path) as book:
        for fill in sheets:
            fill(book, book.add_worksheet())
    return path


def plain_sheet(_, sheet):
    for number, row in enumerate([("id", "ref", "hyp", "snr_db"), *ROWS]):
        sheet.write_row(number, 0, row)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", CLEAN),
        ("t.csv", CHINESE.encode("gbk")),
        ("t.csv", CHINESE.encode("utf-8-sig")),
        ("T.CSV", CHINESE.replace("\n", "\r\n").encode("utf-16")),
        ("t.csv", CLEAN.replace("\n", "\r")),
        ("t.csv", "空调测试,,,\n发音人,张三\n\n" + CHINESE.replace("\n008", "\n,,,\n\n008") + "\n\n"),
        ("t.csv", CLEAN.replace("id,ref,hyp,snr_db", " ID ,Reference,Hypothesis,SNR")),
        ("t.csv", CLEAN.replace("\n008", "\nid,ref,hyp,snr_db\n008")),
        ("t.csv", CLEAN.replace(",10\n", ",10 dB,,\n").replace(',"say', ', "say')),
        ("t.csv", 'sep=;\nid;ref;hyp;snr_db\n007;打开空调;打开空条;10,0\n008;null;NA;−5\n009;say "on", please;;0'),
        (
            "t.txt",
            'id\tref\thyp\tsnr_db\n007\t打开空调\t打开空条\t10\n008\tnull\tNA\t-5\n009\t"say ""on"", please"\t\t0\n',
        ),
        ("t.csv", CLEAN.replace("-5", "(5)") + "合计,,,5\n"),
        ("t.csv", CHINESE.replace("\n007", "\nid,ref,hyp,snr\n一、开关机,,,\n007") + "合计,3,2,\n备注：无,,,\n"),
        ("t.csv", CLEAN.encode("utf-16-le")),
        ("t.jsonl", JSONL + "\n"),
        ("t.jsonl", JSONL.replace('"hyp": ""', '"hyp": NaN')),
        ("t.jsonl.gz", gzip.compress(JSONL.encode())),
        ("t.json", "[\n" + ",".join(JSONL.splitlines()) + "]"),
    ],
    ids=range(18),
)
def test_a_table_reads_the_same_however_it_was_saved(write, name, content):
    assert read(write(name, content)) == ROWS


def test_parquet_and_xlsx(tmp_path):
    pl.DataFrame(ROWS, ["id", "ref", "hyp", "snr_db"], orient="row").write_parquet(tmp_path / "t.parquet")
    notes = lambda _, sheet: sheet.write(0, 0, "说明")  # noqa: E731
    assert read(tmp_path / "t.parquet") == read(workbook(tmp_path / "t.xlsx", notes, plain_sheet)) == ROWS


def test_a_workbook_is_read_as_excel_shows_it(tmp_path):
    def fill(book, sheet):
        def style(code):
            return book.add_format({"num_format": code})

        sheet.merge_range("B1:E1", "空调测试")
        sheet.write_row("B3", ["编号", "意图", "标注文本", "识别文本", "性别"])
        sheet.merge_range("C4:C6", "设置")
        cells = [
            (7, "二十四", 24, "General"),
            (8, "百分之三十五", 0.35, 9),
            (9, "七点四十五", datetime.time(7, 45), "h:mm"),
        ]
        cells += [(10, "一点五零", 1.5, "0.00"), (11, "电话", 13800138000, "General")]
        for row, (number, ref, hyp, code) in enumerate(cells, 3):
            sheet.write(row, 1, number, style("000"))
            sheet.write(row, 3, ref)
            sheet.write(row, 4, hyp, style(code))

    assert read(workbook(tmp_path / "t.xlsx", fill), ("id", "intent", "hyp", "sex")) == [
        ("007", "设置", "24", None),
        ("008", "设置", "35%", None),
        ("009", "设置", "7:45", None),
        ("010", None, "1.50", None),
        ("011", None, "13800138000", None),
    ]


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (datetime.date(2024, 3, 5), 58, "3月5日"),
        (datetime.date(2024, 3, 5), 'yyyy"年"m"月"', "2024年3月"),
        (datetime.time(19, 30), "h:mm AM/PM", "7:30 PM"),
        (1.5, "# ?/?", "1 1/2"),
        (-26, '0"度"', "-26度"),
        (100, '"¥"#,##0_);[Red]\\("¥"#,##0\\)', "¥100"),
        (1.256, "0.0", "1.256"),
    ],
)
def test_number_formats(tmp_path, value, code, expected):
    def fill(book, sheet):
        sheet.write_column("A1", ["ref", "x"])
        sheet.write("B1", "hyp")
        sheet.write("B2", value, book.add_format({"num_format": code}))

    assert read(workbook(tmp_path / "t.xlsx", fill), ["hyp"]) == [(expected,)]


@pytest.mark.parametrize(("cell", "message"), [("#N/A", "#N/A"), ("=A2", "#UNCALCULATED")])
def test_a_formula_with_no_value_is_not_an_empty_answer(tmp_path, cell, message):
    book = openpyxl.Workbook()
    for row in (["ref", "hyp"], ["x", cell]):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(earbench.InputError, match=f"row 2: its hyp is {message}"):
        read(tmp_path / "t.xlsx")


@pytest.mark.parametrize(("text", "encoding"), [("請打開客廳的空調", "big5"), ("don’t set it to 20°C", "cp1252")])
def test_other_editions_of_excel(write, text, encoding):
    assert read(write("t.csv", "ref,hyp\n" + f"{text},x\n" * 3, encoding), ["ref"]) == [(text,)] * 3


def test_two_sheets_of_data_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", plain_sheet, plain_sheet)
    with pytest.raises(earbench.InputError, match=r"Sheet1, Sheet2.*--sheet"):
        read(path)
    assert read(path, sheet="Sheet2") == ROWS


def test_any_header_can_be_mapped(write, cli):
    write("t.csv", "title\n说了,ref,引擎甲\n开灯,x,关灯\n")
    assert (
        cli("score", "t.csv", "--column", "ref=说了", "--column", "hyp=引擎甲", "--json").json["overall"]["error_rate"]
        == 0.5
    )


def test_the_reference_is_never_guessed_wrongly(write, cli):
    assert read(write("t.csv", "text,label,hyp\non,light_on,on\n"), ["ref"]) == [("on",)]
    assert "could be the ref" in cli("score", write("t.csv", "命令词,期望结果,识别结果\n开机,空调开机,开机\n")).message
    assert "Did you mean 'hyp'" in cli("score", write("t.csv", "ref,hyp,new\na,a,b\n"), "--column", "hpy=new").message


def test_a_label_typed_in_several_ways_is_one_slice_and_a_blank_number_is_empty(write):
    path = write(
        "t.csv", "ref,hyp,intent,snr\na,a,power,5\na,a,POWER,n/a\na,a,ｐｏｗｅｒ。,#N/A\na,a,power,5dB\ntotal,,,\n"
    )
    assert read(path, ("intent", "snr_db")) == [
        ("power", 5),
        ("power", None),
        ("power", None),
        ("power", 5),
        (None, None),
    ]


def test_a_key_that_first_appears_late_is_kept(write):
    path = write("t.jsonl", '{"ref": "a", "hyp": "a"}\n' * 500 + '{"ref": "a", "hyp": 5, "speaker": 7}\n')
    assert read(path, ("id", "hyp", "speaker"))[-1] == ("501", "5", "7")


def test_long_numbers_in_json_stay_whole(write):
    path = write("t.jsonl", '{"id": 90071992547409931234, "ref": "90071992547409931", "hyp": 90071992547409931}\n')
    assert read(path, ("id", "outcome")) == [("90071992547409931234", "correct")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "id,ref,hyp\na,x,y\n\nb,x,y\na,x,y\n", "t.csv, row 5: duplicate id 'a', first used in row 2"),
        ("t.csv", "id,ref,hyp\n,x,y\n", "row 2: the id is empty"),
        ("t.csv", "title\nid,ref,hyp\na,x,y\nb,hello, world,y\n", "row 4: 4 cells under a header of 3"),
        ("t.csv", 'id,ref,hyp\na,x,y\nb,"x,y\nc,x,y\n', "row 3: a cell opens with a double quote"),
        ("t.csv", "id,ref,heard\na,x,y\n", "no hyp column among: id, ref, heard. Name it with --column hyp=NAME"),
        ("t.csv", "ref,识别文本,识别结果\na,x,y\n", "both '识别文本' and '识别结果' could be the hyp column"),
        (
            "t.csv",
            "a1,x,y\na2,x,y\na3,x,y\nid,ref,hyp\nz1,x,y\n",
            "row 4: the header is below rows that look like data",
        ),
        ("t.csv", "序号,ref,hyp\n1,a,b\n2,,\n3,,\n4,,\n", "row 3: the last 3 rows have a number and nothing else"),
        ("t.csv", "ref,hyp\na,#N/A\n", "row 2: its hyp is #N/A"),
        ("t.csv", "", "empty"),
        ("t.csv", "ref,hyp\n", "no rows"),
        ("t.csv", b"\xff\x00\x81\xff\xfe", "not text"),
        ("t.jsonl", '{"ref": "a", "hyp": "a"}\n\n{"ref": "a", \n', "row 3: not a JSON record"),
        ("t.jsonl", '{"ref": ["a"], "hyp": "a"}\n', "holds lists"),
        ("t.jsonl", '{"ref": "a", "hyp": "a", "x": ' + "[" * 100_000 + "}\n", "row 1: nested deeper"),
        ("t.xlsx", "ref,hyp\n", "not an xlsx workbook"),
        ("t.parquet", "ref,hyp\n", "not a Parquet file"),
        ("t.csv.gz", "ref,hyp\n", "not a gzip file"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_gets_one_message_that_names_the_cause(write, cli, name, content, message):
    assert message in cli("score", write(name, content)).message


def test_a_file_past_the_limit_is_refused_unread(write, cli, monkeypatch):
    monkeypatch.setattr("earbench.formats.files.MAX_FILE_BYTES", 1000)
    for path in (write("t.csv", CLEAN * 100), write("t.csv.gz", gzip.compress(CLEAN.encode() * 100))):
        assert "larger than the limit" in cli("score", path).message
