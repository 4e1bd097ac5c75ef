from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import earbench
from earbench.report.alignment import abridged, side_text, with_tone_mark
from earbench.report.content.trials import steps_of
from earbench.report.describe import describe
from earbench.report.description import Column, Table
from earbench.report.language import Language
from earbench.text import tokens

TEXTS = st.lists(st.sampled_from(["开", "关", "机", "急", " on ", " off ", "3", " "]), max_size=8).map("".join)


def tables(found, title):
    return next(section for section in describe(found, "en").sections if section.title == title).tables


@pytest.mark.parametrize("unit", ["mixed", "char", "word"])
@given(pairs=st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=12))
def test_the_steps_spell_both_texts_and_hold_the_edits_that_were_counted(unit, pairs):
    score = earbench.score([ref for ref, _ in pairs], [hyp for _, hyp in pairs], unit=unit, normalize="none")
    trials = score.results.trials
    for trial, steps in zip(trials.iter_rows(named=True), steps_of(score, trials), strict=True):
        ops = [step.op for step in steps]
        assert [ops.count(op) for op in "SDI"] == [trial[n] for n in ("substitutions", "deletions", "insertions")]
        for side, name in (("expected", "ref_compared"), ("heard", "hyp_compared")):
            shown, compared = tokens.split(pl.Series([side_text(steps, side), trial[name]]), unit).to_list()
            assert shown == compared


@pytest.mark.parametrize(
    ("row", "kind", "shown"),
    [
        ({"x": 0.05}, "rate", "5.00%"),
        ({"x": 0.05004, "x_limit": 0.05}, "rate", "5.004%"),
        ({"x": 0.05, "x_limit": 0.05}, "rate", "5.00%"),
        ({"x": 1e-6}, "rate", "0.0001%"),
        ({"x": 0.99999}, "rate", "99.999%"),
        ({"x": 0.99995, "x_sign": "≥"}, "rate", "≥ 99.995%"),
        ({"x": 1.0002, "x_limit": 1.0}, "seconds", "1.0002 s"),
        ({"x": 0.1, "x_low": -0.02, "x_high": 0.2}, "change", "+10.00% [-2.00, +20.00]"),
        ({"x": None}, "rate", "-"),
    ],
)
def test_rounding_never_shows_a_value_as_its_limit_as_none_or_as_all(row, kind, shown):
    assert Column("x", "", kind).show(row, Language("en")) == shown


def test_tone_marks_fall_on_the_right_letter():
    readings = ["lv4", "liu2", "gui4", "zhou1", "xiao3", "lve4", "de5", "er2", "zhuo1"]
    assert " ".join(map(with_tone_mark, readings)) == "lǜ liú guì zhōu xiǎo lüè de ér zhuō"


@given(st.lists(st.tuples(st.none() | st.integers(-2, 2), st.integers(0, 2)), max_size=20), st.integers(0, 22))
def test_the_first_rows_are_those_of_a_full_sort(keys, most):
    rows = pl.DataFrame(keys, schema={"a": pl.Int64, "b": pl.Int64}, orient="row").with_row_index()
    table = Table("", (), rows, worst_first=(pl.col("a"), pl.col("b")))
    ordered = rows.sort("a", "b", descending=True, nulls_last=True, maintain_order=True)
    assert list(table.first(most)) == ordered.head(most).to_dicts()


def test_a_large_bad_slice_is_worse_than_two_unlucky_trials():
    rows = [("unlucky", False)] * 2 + [("bad", n % 5 < 2) for n in range(200)] + [("good", True)] * 300
    table = pl.DataFrame(
        [{"ref": f"w{n}", "hyp": f"w{n}" * right, "room": room} for n, (room, right) in enumerate(rows)]
    )
    assert describe(earbench.score(table, normalize="none")).worst().rows["slice"].to_list() == ["bad", "unlucky"]


def test_slices_that_may_be_worse_by_chance_are_called_that():
    table = pl.DataFrame({"ref": list("abcdef"), "hyp": list("xxcdex"), "room": list("111222")})
    worst = describe(earbench.score(table)).worst()
    assert (worst.rows["slice"].to_list(), worst.note) == (["1"], "All may differ from the overall 50.00% by chance.")


def test_when_a_duration_fails_the_worst_slices_are_the_slowest():
    table = pl.DataFrame({"ref": "a", "hyp": list("aaba"), "room": list("1122"), "response_s": [3.0, 3, 1, 1]})
    worst = describe(earbench.score(table, require="response_s.mean<=1")).worst()
    assert worst.rows.select("slice", "response_s.mean").rows() == [("1", 3)]


def test_a_loop_of_insertions_does_not_crowd_out_the_reference():
    score = earbench.score(["打开空调"], ["啊" * 100 + "打开空调"], normalize="none")
    steps, hidden = abridged(steps_of(score, score.results.trials)[0], 20, 5)
    assert (side_text(steps, "heard"), hidden) == ("啊啊啊啊啊…打开空调", 95)


def test_many_snrs_are_rounded_and_rows_without_one_are_kept():
    snrs = [n / 4 for n in range(40)] + [None]
    found = earbench.score(pl.DataFrame({"ref": "a", "hyp": "a", "snr_db": snrs, "sex": ["f", "m"] * 20 + ["f"]}))
    (table,) = tables(found, "Noise")
    assert table.rows.select("snr_db", "n").rows() == [(0, 10), (5, 20), (10, 10), (None, 1)]
    assert "nearest 5 dB" in table.note
    assert "too many values: snr_db" in tables(found, "Other factors")[-1].note


def test_a_comparison_lists_what_changed_with_each_side_s_own_edits():
    ref = {"1": "a b", "2": "c d", "3": "e f", "4": "g"}
    found = earbench.compare({**ref, "1": "a x", "3": "e"}, {"4": "g", "3": "y z", "2": "c", "1": "a b"}, ref=ref)
    rows = tables(found, "Changed trials")[0].first(9)
    assert [
        (row["id"], row["what"], *("".join(step.op for step in row[f"steps_{s}"]) for s in "ab")) for row in rows
    ] == [
        ("2", "broken", "", "D"),
        ("3", "worse", "D", "SS"),
        ("1", "fixed", "S", ""),
    ]


def test_a_regression_that_fails_the_gate_is_never_called_noise():
    before = pl.DataFrame({"ref": "a", "hyp": "a", "speaker": ["s1"] * 50 + ["s2"] * 50})
    after = before.with_columns(hyp=pl.Series(["b"] * 40 + ["a"] * 60))
    report = describe(earbench.compare(before, after, fail_on_regression=True))
    assert report.standing == "fail"
    assert report.reason.startswith("B is worse on these speakers in error rate and sentence error rate.")
    assert set(report.sections[0].tables[0].rows["change_mark"]) == {"regressed"}


def test_a_run_that_rendered_scenes_gives_its_seed_and_says_that_the_clips_are_clean():
    found = earbench.score(["a"], ["b"])
    assert tables(found, "Trials")[0].note == ""
    found = replace(found, source=replace(found.source, run={"settings": {"target": "t", "seed": 0}}))
    assert describe(found).facts["Seed"] == "0"
    assert "before their scenes were added" in tables(found, "Trials")[0].note


def test_a_limit_on_some_rows_is_not_set_beside_the_figures_of_all(write):
    table = pl.DataFrame({"ref": "a", "hyp": list("abab"), "room": list("1122"), "snr_db": [9, 0, 9, 0]})
    criteria = write("c.yaml", "- {require: error_rate <= 0%, by: room, where: snr_db > 5}")
    rooms = tables(earbench.score(table, criteria=criteria), "Other factors")[0]
    assert rooms.rows["error_rate"].to_list() == [0.5, 0.5]
    assert "Verdict" not in [column.title for column in rooms.columns]
