import codecs
import csv
import json
from datetime import timedelta

import polars as pl
import pytest

from earbench.formats.export import write_table
from earbench.model.errors import InputError


def through(path, **columns):
    write_table(pl.LazyFrame(columns), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
def test_chinese_excel_gets_a_byte_order_mark_and_whole_cells(name, tmp_path):
    texts = ["打开空调", 'a,"b"\tc\nd']
    assert through(tmp_path / name, 文本=texts) == [["文本"], *([text] for text in texts)]
    assert (tmp_path / name).read_bytes().startswith(codecs.BOM_UTF8 + "文本\r\n".encode())


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_no_text_is_a_formula_or_a_control_but_numbers_are_left_alone(dtype, tmp_path):
    cells = {"=1+1": "'=1+1", " @x": "' @x", "-a": "'-a", "＝1": "'＝1", "-5.5": "-5.5", "a\x00\x1b": r"a\x00\x1b"}
    rows = through(tmp_path / "t.csv", **{"=h": pl.Series(list(cells), dtype=dtype), "'=h": [-1] * len(cells)})
    assert rows == [["'=h", "'=h_"], *([cell, "-1"] for cell in cells.values())]


def test_values_that_csv_has_no_form_for(tmp_path):
    rows = through(tmp_path / "t.csv", a=[[{"ref": "八"}], None], b=[b"\xff", None], c=[timedelta(seconds=1.5), None])
    assert rows[1:] == [['[{"ref":"八"}]', "ff", "1.5"], ["", "", ""]]


def test_formats_for_programs_keep_text_exactly(tmp_path):
    table = pl.DataFrame({"hyp": ["=1+1\x00\x1b"]})
    write_table(table.lazy(), tmp_path / "t.jsonl")
    write_table(table.lazy(), tmp_path / "t.parquet")
    assert [json.loads((tmp_path / "t.jsonl").read_bytes())] == pl.read_parquet(tmp_path / "t.parquet").to_dicts()
    assert pl.read_parquet(tmp_path / "t.parquet").equals(table)


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match="must end in one of"):
        write_table(pl.LazyFrame({"a": [1]}), tmp_path / "t.doc")
