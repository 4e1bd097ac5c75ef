import polars as pl
import pytest
from scipy.stats import binomtest

import earbench


def system(wrong, total=200, **columns):
    rows = {"id": [f"u{n}" for n in range(total)], "ref": ["打开空调"] * total, **columns}
    return pl.DataFrame(rows).with_columns(
        hyp=pl.Series(["打开空条" if n in wrong else "打开空调" for n in range(total)])
    )


def test_the_paired_difference_is_b_minus_a_with_mcnemars_p_value():
    found = earbench.compare(system({0, 1, 2, 50}), system(range(2, 15)).reverse())
    change = found.overall.changes["sentence_error_rate"]
    assert (change.a, change.b, change.difference) == (0.02, 0.065, 0.045)
    assert change.p_value == pytest.approx(binomtest(12, 15).pvalue)
    assert change.interval[0] < 0.045 < change.interval[1]
    assert found.overall.changes["error_rate"].difference == 9 / 800
    assert found.overall.newly_fixed == ["u0", "u1", "u50"]
    assert found.overall.newly_broken == [f"u{n}" for n in range(3, 15)]
    assert found.changed["id"].to_list() == found.overall.newly_broken + found.overall.newly_fixed


@pytest.mark.parametrize(("wrong", "status"), [(range(10), 0), (range(12), 0), (range(30), 1), (range(0), 0)])
def test_only_a_significant_regression_fails_the_build(wrong, status):
    assert earbench.compare(system(range(10)), system(wrong), fail_on_regression=True).status == status


def test_a_regression_in_one_slice_is_found_although_the_total_is_level():
    intent = ["power"] * 100 + ["mode"] * 100
    found = earbench.compare(
        system(range(20), intent=intent), system(range(100, 120)), by="intent", fail_on_regression=True
    )
    assert found.overall.changes["error_rate"].difference == 0
    assert [(group.by, len(group.newly_broken)) for group in found.slices] == [
        ({"intent": "mode"}, 20),
        ({"intent": "power"}, 0),
    ]
    assert {verdict.by["intent"] for verdict in found.verdicts if verdict.outcome == "fail"} == {"mode"}


def test_many_slices_do_not_make_chance_significant():
    found = earbench.compare(system((), group=[n // 10 for n in range(200)]), system(range(6)), by="group")
    change = found.slices[0].changes["error_rate"]
    assert (change.p_value < 0.05, change.significant) == (True, False)


def test_few_speakers_or_few_rows_do_not_let_a_regression_through():
    speaker = [f"s{n // 100}" for n in range(200)]
    worse = system([*range(20), *range(100, 160)])
    assert earbench.compare(system((), speaker=speaker), worse, fail_on_regression=True).status == 1
    few = earbench.compare(system((), total=5), system(range(5), total=5), fail_on_regression=True)
    assert (few.status, few.overall.changes["sentence_error_rate"].interval[1]) == (3, 1)


def test_a_change_in_one_speaker_of_four_is_not_shown_for_speakers_at_large():
    speaker = [f"s{n // 50}" for n in range(200)]
    assert earbench.compare(system(()), system(range(20))).overall.changes["error_rate"].significant
    assert (
        not earbench.compare(system((), speaker=speaker), system(range(20))).overall.changes["error_rate"].significant
    )


@pytest.mark.parametrize(
    ("criterion", "outcome"),
    [
        ("sentence_error_rate_change<=1%", "fail"),
        ("sentence_error_rate_change<=5%", "pass"),
        ("sentence_error_rate_change<=2%", "inconclusive"),
        ("newly_broken<=0", "fail"),
    ],
)
def test_limits_on_a_change(criterion, outcome):
    assert earbench.compare(system({0}), system({1, 2, 3, 4}), require=criterion).verdicts[0].outcome == outcome


def test_hypothesis_files_share_one_reference(write, cli):
    write("ref.txt", "u1 开灯\nu2 关灯\n"), write("a.txt", "u1 开灯\nu2 关灯\n"), write("b.txt", "u1 开灯\n")
    document = cli("compare", "a.txt", "b.txt", "--ref", "ref.txt", "--json").json
    assert (document["overall"]["newly_broken"], document["b"]["missing"]) == (["u2"], ["u2"])
    assert document["overall"]["error_rate"]["difference"] == 0.5


def test_cases_on_one_side_only_are_listed_and_keep_a_gate_from_passing():
    found = earbench.compare(system(()), system((), total=198), fail_on_regression=True)
    assert (found.only_a, found.overall.n, found.status) == (("u198", "u199"), 198, 3)


def test_different_references_are_refused():
    assert earbench.compare(system(()), system(()).with_columns(pl.col("ref") + "。")).overall.newly_broken == []
    with pytest.raises(earbench.InputError, match="case 'u0' has different references"):
        earbench.compare(system(()), system(()).with_columns(ref=pl.lit("关闭空调")))
