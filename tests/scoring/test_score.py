import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import earbench
from earbench.scoring import results

SITUATIONS = {
    case["id"]: case
    for case in map(json.loads, (Path(__file__).parents[1] / "data/situations.jsonl").read_text("utf-8").splitlines())
}
TABLE = pl.DataFrame(
    {
        "id": ["a", "b", "c", "d", "e", "f"],
        "ref": ["开机", "开机", "关机", "关机。", "", ""],
        "hyp": ["开机", "", "开机", "关机", "开机", ""],
        "speaker": ["s10", "s2", "s2", "s10", None, "s2"],
        "snr_db": [10, 5, -5, 10, 0, None],
    }
)


def situation(name):
    return earbench.score(*zip(*SITUATIONS[name]["input"]["rows"], strict=True)).overall, SITUATIONS[name]["expect"]


def sliced(by, table=TABLE):
    return [(*row["by"].values(), row["n"]) for row in earbench.score(table, by=by).slices]


def test_the_rate_is_pooled_not_averaged():
    overall, expect = situation("agg01")
    assert (overall["error_rate"], overall["sentence_error_rate"]) == (expect["error_rate"], expect["ser"])


def test_text_invented_on_silence_is_insertions_and_a_wrong_sentence():
    overall, expect = situation("agg02")
    assert (overall["insertions"], overall["sentence_error_rate"]) == (expect["insertions"], expect["ser"])


def test_mixed_speech_has_a_rate_per_script():
    overall, expect = situation("agg03")
    names = {"han": "han_error_rate", "latin": "latin_error_rate", "mixed": "error_rate"}
    assert {key: overall["fractions"][name] for key, name in names.items()} == expect
    fractions = earbench.score("开 on свет", "开了 on").overall["fractions"]
    assert [fractions[f"{script}_error_rate"] for script in ("han", "latin", "other_script")] == [
        [1, 1],
        [0, 1],
        [1, 1],
    ]


def test_one_character_is_a_row():
    overall, expect = situation("agg04")
    assert overall["fractions"]["error_rate"] == [expect["errors"], expect["ref_tokens"]]


def test_bare_strings_are_one_utterance_but_a_mistyped_file_is_not():
    overall = earbench.score(*SITUATIONS["api01"]["input"].values()).overall
    assert (overall["n"], overall["ref_tokens"], overall["substitutions"]) == (1, 2, 1)
    with pytest.raises(earbench.InputError, match="no such file"):
        earbench.score("my ref.txt", "data/hyp")


def test_pandas_data_pairs_by_its_index():
    refs = pd.Series(["a", "b", "c"], ["u1", "u2", "u3"])
    assert earbench.score(refs, pd.Series([pd.NA, "b", "a"], ["u3", "u2", "u1"], "string")).overall["deletions"] == 1
    frame = pd.DataFrame({"ref": refs, "hyp": refs, "audio": Path("a.wav"), "band": pd.cut([1, 2, 7], [0, 5, 10])})
    assert sliced("band", frame) == [("(0, 5]", 2), ("(5, 10]", 1)]


def test_a_reference_that_is_only_digits_counts_in_the_language_of_its_set():
    assert earbench.score(["50%", "go"], ["", ""]).details["ref_tokens"].to_list() == [2, 1]
    assert earbench.score(["50%", "开"], ["", ""]).details["ref_tokens"].to_list() == [5, 1]


def test_a_rate_with_no_denominator_is_null():
    overall = earbench.score([""], ["好的"]).overall
    assert (overall["error_rate"], overall["intervals"]["error_rate"], overall["sentence_error_rate"]) == (
        None,
        None,
        1,
    )


def test_outcomes_rejections_and_false_acceptance():
    score = earbench.score(TABLE)
    assert score.details["outcome"].to_list() == ["correct", "rejected", "wrong", "correct", "wrong", "correct"]
    assert score.overall["fractions"]["rejection_rate"] == [1, 4]
    assert score.overall["fractions"]["false_acceptance_rate"] == [1, 2]


def test_each_command_has_its_rate_and_its_confusions():
    document = earbench.score(TABLE).to_dict()
    rates = [
        (row["by"]["command"], row["n"], row["sentence_accuracy"], row["rejection_rate"])
        for row in document["commands"]
    ]
    assert rates == [("开机", 2, 0.5, 0.5), ("关机", 2, 0.5, 0), ("", 2, 0.5, None)]
    mistakes = [tuple(row.values()) for row in document["command_confusions"] if row["outcome"] != "correct"]
    assert mistakes == [("开机", "", "rejected", 1), ("关机", "开机", "wrong", 1), ("", "开机", "wrong", 1)]
    assert earbench.score(["一", "二"], ["一", "二"]).commands is None


def test_slices_come_in_reading_order_and_lose_no_row():
    assert sliced("speaker") == [("s2", 3), ("s10", 2), (None, 1)]
    assert sliced("信噪比") == [(-5, 1), (0, 1), (5, 1), (10, 2), (None, 1)]
    assert sliced("speaker,snr_db")[:2] == [("s2", -5, 1), ("s2", 5, 1)]
    assert len(sliced(["speaker", "snr_db"])) == 8
    score = earbench.score(TABLE, by="speaker")
    assert score.slices[0].keys() == {"by", *score.overall}


def test_bins_hold_their_lower_edge():
    assert sliced("snr_db:0:10") == [("<0", 1), ("[0, 10)", 2), ("≥10", 2), (None, 1)]
    assert sliced("snr_db/10") == [("[-10, 0)", 1), ("[0, 10)", 2), ("[10, 20)", 2), (None, 1)]
    assert sliced("x/0.1", TABLE.with_columns(x=pl.lit("0.3"))) == [("[0.3, 0.4)", 6)]
    with pytest.raises(earbench.InputError, match="holds 's10', which is not a number"):
        sliced("speaker/5")


def test_a_users_column_is_never_taken_for_a_count():
    score = earbench.score(TABLE.with_columns(errors=99, outcome=pl.lit("ok"), row=1), by="outcome_input")
    assert score.overall["fractions"]["error_rate"] == [5, 8]
    assert score.slices[0]["by"] == {"outcome_input": "ok"}


def test_where_narrows_everything():
    score = earbench.score(TABLE, where="snr_db < 10 and ref != ''")
    assert (score.overall["n"], score.details["id"].to_list()) == (2, ["b", "c"])
    assert [len(edits) for edits in score.details["edits"]] == [2, 1]
    assert earbench.score(TABLE, where="snr_db > 99", by="speaker").to_dict()["overall"]["n"] == 0


def test_the_result_does_not_depend_on_how_rows_are_batched(monkeypatch):
    table = pl.concat([TABLE.drop("id"), TABLE.drop("id").with_columns(ref=pl.lit("set 24 度"))] * 5)
    whole = earbench.score(table, by="speaker")
    monkeypatch.setattr(results, "_BATCH_BYTES", 100)
    parts = earbench.score(table, by="speaker")
    assert parts.to_dict() == whole.to_dict()
    assert parts.details.equals(whole.details)


def test_details_have_a_row_per_trial_in_input_order(write):
    earbench.score(TABLE, details="details.jsonl")
    rows = [json.loads(line) for line in Path("details.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [row["id"] for row in rows] == list("abcdef")
    assert rows[0]["edits"] == []
    edit = {
        "op": "S",
        "at": 0,
        "ref": "关",
        "hyp": "开",
        "sound": "syllable",
        "ref_pinyin": "guan1",
        "hyp_pinyin": "kai1",
    }
    assert rows[2] == {
        **TABLE.row(2, named=True), "ref_tokens": 2, "substitutions": 1, "deletions": 0, "insertions": 0,
        "outcome": "wrong", "edits": [edit],
    }  # fmt: skip


def test_an_input_is_never_written_over(write):
    table = write("t.csv", "ref,hyp\na,b\n")
    with pytest.raises(earbench.InputError, match="is an input"):
        earbench.score(table, details="./t.csv")
    assert table.read_text(encoding="utf-8") == "ref,hyp\na,b\n"


@pytest.mark.parametrize(
    ("ref", "fields", "hyp", "failed"),
    [
        ("book room for June six", "date=June six", "book room for June seven", ["date"]),
        ("book room for June six", "date=June six", "look room for June 6", []),
        ("转给张三五十元", "name=张三; amount=50元", "转给章三50元", ["name"]),
        ("给李雷转五十元", {"name": "李雷", "amount": "50"}, "给李雷转一百五十元", ["amount"]),
        ("调到六度", "temperature：6", "调到零下六度", ["temperature"]),
        ("调到二十度", '{"t": 20}', "调到二十点五度", ["t"]),
        ("set it to twenty", "20", "set it to twenty one", ["20"]),
        ("不要关灯", "negation=不", "要关灯", ["negation"]),
        ("要关灯", "action=要关灯", "不要关灯", ["action"]),
        ("from paris to rome", "from=paris, to=rome", "from rome to paris", ["from", "to"]),
        ("wake me at 7:45", "7:45", "wake me at quarter to eight", []),
        ("七点叫我", "t=七点", "七点半叫我", ["t"]),
        ("add two cups", "v=two", "add two and a half cups", ["v"]),
        ("制冷26度", "温度:26,模式:制冷", "制热二十六度", ["模式"]),
        ("制冷26度", "26，制冷", "制冷25度", ["26"]),
        ("call bob at 5", "name1:bob time=5", "call bob at nine", ["time"]),
        ("on June 6, 2031 pay 1,000", "date=June 6, 2031, sum=1,000", "on june sixth 2031 pay 100", ["sum"]),
        ("调到26度", {"v": 26.0}, "调到二十六度", []),
        ("升级到2.0版", {"v": "2.0"}, "升级到2.5版", ["v"]),
        ("call my wife", "name=Anna", "call anna", []),
    ],
)
def test_a_key_field_must_be_heard_exactly(ref, fields, hyp, failed):
    score = earbench.score([{"ref": ref, "hyp": hyp, "fields": fields}])
    assert score.details["failed_fields"][0].to_list() == failed


def test_a_field_fails_where_the_error_rate_passes():
    table = [{"ref": "book room for June six", "hyp": "book room for June seven", "fields": "date=June six"}]
    score = earbench.score(table, require=["error_rate<=30%", "field_error_rate<=0"], evidence="none")
    assert [(verdict.value, verdict.outcome) for verdict in score.verdicts] == [(0.2, "pass"), (1, "fail")]


def test_one_keyword_list_serves_every_row(write):
    score = earbench.score(
        ["打开空调", "开灯"], ["打卡空条", "开灯空调"], keywords=write("words.txt", "空调\nliving room\n")
    )
    assert score.overall["fractions"]["keyword_error_rate"] == [3, 2]
    assert score.overall["fractions"]["other_word_error_rate"] == [1, 4]


def test_factors_can_come_from_another_file(write):
    refs, hyps = {"u1": "a", "u2": "b"}, {"u1": "a", "u2": "c"}
    for meta in (write("utt2spk", "u1 anna\nu2 bo\n"), write("meta.csv", "file_id,说话人\nu2,bo\nu1,anna\n")):
        assert [row["error_rate"] for row in earbench.score(refs, hyps, meta=meta, by="speaker").slices] == [0, 1]
