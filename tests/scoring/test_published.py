"""Real recogniser output, against the figures that were published with it."""

import pytest

import earbench


def score(shared, name, ending="txt", **options):
    folder = shared / "transcripts" / name
    return earbench.score(folder / f"ref.{ending}", folder / f"hyp.{ending}", **options).overall


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("libri_clean_rnnt", (52576, 1501, 225, 195)),
        ("libri_clean_biased", (52576, 751, 160, 131)),
        ("aishell1_fastcorrect", (216758, 6143, 183, 74)),
    ],
)
@pytest.mark.parametrize("counts_only", [True, False])
def test_counts(shared, name, expected, counts_only):
    overall = score(shared, name, normalize="none", counts_only=counts_only)
    assert tuple(overall[key] for key in ("ref_tokens", "substitutions", "deletions", "insertions")) == expected


@pytest.mark.parametrize(
    ("name", "biased", "unbiased"), [("libri_clean_rnnt", 811, 1110), ("libri_clean_biased", 329, 713)]
)
def test_keyword_rates(shared, name, biased, unbiased):
    fractions = score(shared, name, normalize="none", keywords=shared / "transcripts" / name / "keywords.txt")[
        "fractions"
    ]
    assert fractions["keyword_error_rate"] == [biased, 5761]
    assert fractions["other_word_error_rate"] == [unbiased, 46815]


def test_nists_own_test_of_sclite(shared):
    overall = score(shared, "sctk_csrnab", "trn")
    assert (overall["n"], overall["ref_tokens"]) == (51, 1406)
    assert abs(overall["fractions"]["error_rate"][0] - 169) <= 1
    assert overall["fractions"]["sentence_error_rate"] == [38, 51]


def test_whisper_on_aishell(shared):
    overall = score(shared, "aishell1_whisper_v3")
    assert overall["raw_error_rate"] == pytest.approx(0.1048, abs=5e-5)
    assert 0.06 < overall["error_rate"] <= 0.073


def test_text_that_comes_segmented_keeps_its_words(shared):
    overall = score(shared, "aishell1_whisper_v3", "tok.txt", normalize="none", unit="word")
    assert overall["error_rate"] == pytest.approx(0.12359684029221357)


def test_hour_long_calls(shared):
    assert score(shared, "earnings21_microsoft", normalize="none", counts_only=True)["error_rate"] == pytest.approx(
        0.199, abs=5e-4
    )
    assert score(shared, "earnings21_microsoft", counts_only=True)["error_rate"] == pytest.approx(0.158, abs=0.006)
