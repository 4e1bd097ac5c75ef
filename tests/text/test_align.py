import random
from functools import cache

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import earbench
from earbench.text import tokens
from earbench.text.compare import differences
from earbench.text.pinyin import Pronouncer

PRONOUNCER = Pronouncer()
texts = st.lists(st.sampled_from(["开", "关", "灯", "等", "on", "off"]), max_size=12)


def plain_dynamic_program(ref, hyp):
    """Substitutions, deletions and insertions of the fewest edits, then the most correct tokens."""

    @cache
    def best(i, j):  # edits, minus correct, S, D, I
        if i == 0 or j == 0:
            return (i + j, 0, 0, i, j)
        same = ref[i - 1] == hyp[j - 1]
        steps = [
            (best(i - 1, j - 1), (0, -1, 0, 0, 0) if same else (1, 0, 1, 0, 0)),
            (best(i - 1, j), (1, 0, 0, 1, 0)),
            (best(i, j - 1), (1, 0, 0, 0, 1)),
        ]
        return min(tuple(map(sum, zip(*step, strict=True))) for step in steps)

    return best(len(ref), len(hyp))[2:]


def applied(ref, edits):
    result = list(ref)
    for edit in reversed(edits):
        assert edit["op"] == "I" or ref[edit["at"]] == edit["ref"] != edit["hyp"]
        result[edit["at"] : edit["at"] + (edit["op"] != "I")] = [] if edit["op"] == "D" else [edit["hyp"]]
    return result


def compare(pairs):
    refs, hyps = (pl.Series([" ".join(pair[side]) for pair in pairs]) for side in (0, 1))
    return differences(refs, hyps, "mixed", PRONOUNCER)


def edits_of(ref, hyp, **options):
    edits = earbench.score([ref], [hyp], **options).details["edits"][0]
    return [(edit["op"], edit["at"], edit["ref"], edit["hyp"]) for edit in edits]


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=20))
def test_counts_are_those_of_a_plain_dynamic_program_and_the_edits_give_the_hypothesis(pairs):
    found = compare(pairs)
    for row, (ref, hyp) in enumerate(pairs):
        expected = plain_dynamic_program(ref, hyp)
        assert (found.substitutions[row], found.deletions[row], found.insertions[row]) == expected
        edits = found.edits.filter(row=row).to_dicts()
        assert tuple(sum(edit["op"] == op for edit in edits) for op in "SDI") == expected
        assert applied(ref, edits) == hyp


@pytest.mark.parametrize(("alphabet", "error_rate"), [(500, 0.02), (500, 0.3), (20, 0.15), (500, 1)])
def test_a_long_pair_cut_into_pieces_has_the_counts_of_the_whole_table(alphabet, error_rate):
    rng = random.Random(7)
    letters = [chr(0x4E00 + n) for n in range(alphabet)]
    ref = rng.choices(letters, k=4000)
    hyp = [x for c in ref for x in (rng.choices(letters, k=rng.randrange(3)) if rng.random() < error_rate else [c])]
    found = compare([(ref, hyp), (ref, []), ([], hyp)])
    edits, substitutions = divmod(Levenshtein.distance(ref, hyp, weights=(10**5, 10**5, 10**5 + 1)), 10**5)
    assert found.errors.tolist() == [edits, len(ref), len(hyp)]
    # With nothing in common there is no run of matches to cut at, and only the total is certain.
    assert found.substitutions[0] == substitutions or error_rate == 1
    assert applied(ref, found.edits.filter(row=0).to_dicts()) == hyp


def test_a_long_recording_aligns_without_a_full_table():
    rng = random.Random(1)
    ref = [chr(0x4E00 + rng.randrange(3000)) for _ in range(50_000)]
    hyp = ["龘" if at % 100 == 50 else character for at, character in enumerate(ref)]
    assert [at for _, at, _, _ in edits_of("".join(ref), "".join(hyp), normalize="none")] == list(
        range(50, 50_000, 100)
    )


def test_the_worked_example_has_seven_correct():
    ref, hyp = "二三四五六七八九十", "一二三四五七捌九玖十"
    assert earbench.score(ref, hyp).overall["correct"] == 7
    assert edits_of(ref, hyp) == [
        ("I", 0, None, "一"),
        ("D", 4, "六", None),
        ("S", 6, "八", "捌"),
        ("I", 8, None, "玖"),
    ]


def test_an_error_rate_may_pass_one():
    assert earbench.score("yes", "no no no").overall["error_rate"] == 3.0


@pytest.mark.parametrize(
    ("ref", "hyp", "pair"),
    [
        ("快洗模式", "喜模式", ("洗", "喜")),
        ("洗衣模式", "喜模式", ("洗", "喜")),
        ("蓝灯", "那个男灯", ("蓝", "男")),
        ("蓝灯", "男的吗灯", ("蓝", "男")),
        ("请调高", "条高", ("调", "条")),
        ("open the window now", "open windows now", ("window", "windows")),
        ("open window please now", "open windows now", ("window", "windows")),
    ],
)
def test_of_equally_good_alignments_the_closer_sound_wins(ref, hyp, pair):
    assert [(a, b) for op, _, a, b in edits_of(ref, hyp) if op == "S"] == [pair]


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("mixed", ["打", "开", "空", "调", "wifi", "𩽾", "on"]),
        ("char", [*"打开空调wifi𩽾on"]),
        ("word", ["打开空调wifi𩽾", "on"]),
    ],
)
def test_units(unit, expected):
    text = pl.Series([" 打开空调wifi𩽾\u3000on\t", "", " "])
    assert tokens.split(text, unit).to_list() == [expected, [], []]
    assert tokens.count(text, unit).tolist() == [len(expected), 0, 0]
    assert [len(coded) for coded in tokens.encode(text, unit).texts] == [len(expected), 0, 0]


def test_different_words_never_share_a_code():
    words = [f"w{n}" for n in range(300_000)]
    [coded] = tokens.encode(pl.Series([" ".join(words + words)]), "mixed").texts
    assert len(set(coded)) == len(words)
    assert coded[: len(words)] == coded[len(words) :]


def test_word_unit_does_not_depend_on_how_chinese_was_spaced():
    overall = earbench.score("打 开空 调wifi", "打开，嗯空调 WiFi", unit="word", ignore="fillers").overall
    assert (overall["ref_tokens"], overall["error_rate"]) == (3, 0)
    assert earbench.score("打开空调", "打开风扇", unit="word", normalize="none").overall["error_rate"] == 0.5
