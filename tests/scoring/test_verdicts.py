import polars as pl
import pytest

import earbench


def trials(right, total, **columns):
    return pl.DataFrame({"ref": ["开"] * total, "hyp": ["开"] * right + ["关"] * (total - right)}).with_columns(
        **{name: pl.Series(value) if isinstance(value, list) else pl.lit(value) for name, value in columns.items()}
    )


def verdict(table, criterion, **options):
    [found] = earbench.score(table, require=criterion, **options).verdicts
    return found


@pytest.mark.parametrize(
    ("right", "total", "criterion", "outcome"),
    [
        (57, 60, "sentence_accuracy>=95%", "pass"),
        (57, 60, "sentence_accuracy>0.95", "fail"),
        (56, 60, "sentence_accuracy>=0.95", "fail"),
        (59, 59, "sentence_accuracy ≥ 95％", "pass"),
        (58, 58, "sentence_accuracy>=95%", "inconclusive"),
        (58, 58, "SER<=5%", "inconclusive"),
        (1, 2, "sentence_accuracy>=95%", "fail"),
        (2, 2, "sentence_accuracy>=100%", "pass"),
        (2, 2, "wer<=0", "pass"),
        (93, 100, "字错误率<=0.07", "pass"),
        (2, 2, "keyword_error_rate<=5%", "untested"),
        (2, 2, "false_acceptance_rate<=5%", "untested"),
        (2, 2, "n>=3", "fail"),
    ],
)
def test_outcomes(right, total, criterion, outcome):
    assert verdict(trials(right, total), criterion).outcome == outcome


def test_an_inconclusive_verdict_says_how_much_more_is_needed():
    assert verdict(trials(40, 40), "sentence_accuracy>=95%").more_needed == 19


def test_evidence():
    near, few, criterion = trials(96, 100), trials(5, 5), "sentence_accuracy>=95%"
    assert (verdict(near, criterion).outcome, verdict(near, criterion).within_noise) == ("pass", True)
    assert not verdict(trials(1000, 1000), criterion).within_noise
    assert verdict(near, criterion, evidence="strict").outcome == "inconclusive"
    assert verdict(trials(94, 100), criterion, evidence="strict").outcome == "inconclusive"
    assert verdict(few, criterion, evidence="none").outcome == "pass"
    assert verdict(few, "sentence_accuracy>=100%", evidence="strict").outcome == "pass"


def test_words_invented_on_silence_fail_a_limit_although_there_is_no_rate():
    assert verdict([{"ref": "", "hyp": "谢谢"}], "error_rate<=5%").outcome == "fail"


def test_a_duration_needs_twenty_values():
    table = trials(20, 20, response_s=[str(n / 10) for n in range(1, 21)])
    assert verdict(table, "response_s.mean<=1.05").outcome == "pass"
    assert verdict(table, "response_s.p90<=1.5").outcome == "fail"
    assert verdict(table.head(19), "response_s.max<=5").more_needed == 1


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ("eror_rate<=5%", "Did you mean 'error_rate'"),
        ("error_rate<=5", "Write 5% or 0.05"),
        ("error_rate", "is not a criterion"),
        ("error_rate<=nan", "is not a limit"),
        ("response_s<=1", "response_s.mean"),
        ("n>=5%", "not a rate"),
    ],
)
def test_a_bad_criterion_is_refused(criterion, message):
    with pytest.raises(earbench.InputError, match=message):
        verdict(trials(1, 1), criterion)


def test_a_criteria_file_sets_limits_per_slice(write):
    table = pl.concat([trials(90, 100, intent="power"), trials(85, 100, intent="007"), trials(70, 100, intent="no")])
    path = write(
        "limits.yaml",
        """
        criteria:
          - error_rate <= 20%
          - require: sentence_accuracy >= 80%
            by: 意图
            limits: {power: 95%, no: 0.7, timer: 90%}
          - {id: fans, require: error_rate <= 5%, where: intent == "fan"}
        """,
    )
    score = earbench.score(table, criteria=path)
    assert [(found.id, found.outcome) for found in score.verdicts] == [
        ("error_rate <= 20%", "pass"),
        ("sentence_accuracy >= 80% [intent=007]", "pass"),
        ("sentence_accuracy>=0.7 [intent=no]", "pass"),
        ("sentence_accuracy>=95% [intent=power]", "fail"),
        ("sentence_accuracy>=90% [intent=timer]", "untested"),
        ("fans", "untested"),
    ]
    assert score.status == 1


def test_a_limit_finds_its_slice_however_the_number_is_written(write):
    table = pl.concat([trials(90, 100, snr_db=2.5), trials(90, 100, snr_db=10.0)])
    path = write("limits.yaml", "- {require: ser <= 20%, by: snr_db, limits: {10: 5%}}")
    assert [found.outcome for found in earbench.score(table, criteria=path).verdicts] == ["pass", "fail"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {require: ser<=5%, wher: a == 1}", "criterion 1: unknown key 'wher'. Did you mean 'where'"),
        ("- require: ser<=5%\n  require: wer<=5%", "row 2: the key 'require' is given twice"),
        ("criteria: [", "not valid YAML"),
        ("", "expected `criteria:`"),
        ("format: 2\ncriteria: [ser<=5%]", "format 2"),
        ("&a [*a]", "past the limit"),
        ("- {require: ser<=5%, limits: {a: 1%}}", "`by` column"),
    ],
)
def test_a_bad_criteria_file_is_refused(write, text, message):
    with pytest.raises(earbench.InputError, match=message):
        earbench.score(trials(1, 1), criteria=write("limits.yaml", text))
