import json
import random
from pathlib import Path

import cn2an
import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

import earbench

DATA = Path(__file__).parents[1] / "data"


def lines(name):
    return [line for line in (DATA / name).read_text(encoding="utf-8").split("\n") if line and line[0] != "#"]


def counts(ref, hyp, **options):
    overall = earbench.score([ref], [hyp], **options).overall
    return overall["fractions"]["error_rate"][0], overall["ref_tokens"]


def wrong(refs, hyps):
    trials = earbench.score(refs, hyps, counts_only=True).results.trials
    return trials.filter(trials["errors"] > 0).select("ref", "hyp").rows()


@pytest.mark.parametrize("case", list(map(json.loads, lines("text_pairs.jsonl"))), ids=lambda case: case["id"])
def test_reported_faults(case):
    errors, tokens = counts(case["ref"], case["hyp"])
    assert errors > 0 if case["errors"] == ">0" else errors == case["errors"], case["why"]
    assert case["ref_tokens"] in (None, tokens)


@pytest.mark.parametrize("direction", [1, -1])
def test_other_ways_to_write_the_same_speech_are_not_errors(direction):
    assert wrong(*zip(*(line.split(" | ")[::direction] for line in lines("same.txt")), strict=True)) == []


@pytest.mark.parametrize("direction", [1, -1])
def test_different_things_always_differ(direction):
    pairs = [tuple(line.split(" | ")[::direction]) for line in lines("different.txt")]
    assert wrong(*zip(*pairs, strict=True)) == pairs


@pytest.mark.parametrize(
    ("say", "words"), [(cn2an.an2cn, ["个和", "台或", "加上"]), (num2words, [" cats or ", " then "])]
)
def test_numbers_match_as_other_libraries_read_them_and_no_other_number_does(say, words):
    rng = random.Random(5)

    def number():
        return rng.choice([rng.randrange(10 ** rng.randint(1, 10)), rng.randrange(100) * 10 ** rng.randrange(9)])

    written, spoken, other_written, other_spoken = [], [], [], []
    for _ in range(400):
        values = [number() for _ in range(rng.randint(1, 4))]
        others = [rng.choice([values[0] + 1, values[0] * 10 + 10, values[0] + 10]), *values[1:]]
        after = rng.choices(words, k=len(values))
        for texts, how, which in zip(
            (written, spoken, other_written, other_spoken),
            (str, say) * 2,
            (values, values, others, others),
            strict=True,
        ):
            texts.append("".join(how(value) + word for value, word in zip(which, after, strict=True)))
    assert wrong(written, spoken) == wrong(spoken, written) == []
    assert (
        len(wrong(written, other_written))
        == len(wrong(written, other_spoken))
        == len(wrong(other_spoken, written))
        == 400
    )


@pytest.mark.parametrize(
    ("ref", "hyps"),
    [
        ("2031年调到150", ["两千零三十一年调到一百五", "2031年调到150", "二零三一年调到一五零", "调到151", ""]),
        ("一百五十度", ["150度", "一百五度", "15度"]),
        ("at 7:45 add 105 grams", ["at quarter to eight add a hundred and five grams", "at 7:45 add 105 g", "no"]),
        ("24", ["twenty four", "二十四", "24", "25"]),
    ],
)
def test_a_references_length_does_not_depend_on_the_hypothesis(ref, hyps):
    assert len({counts(ref, hyp)[1] for hyp in hyps}) == 1


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("调到二十四度", "调到25度", (1, 6)),
        ("调到24度", "调到二十五度", (1, 6)),
        ("调到24度", "调到25度", (1, 6)),
        ("调到24度", "", (6, 6)),
        ("", "24", (3, 0)),
        ("电话13800138000", "电话幺三八零零幺三八零零七", (1, 13)),
        ("add 105 grams", "add one hundred and six grams", (1, 5)),
        ("十分感谢", "非常感谢", (2, 4)),
        ("乾隆", "乾龙", (1, 2)),
    ],
)
def test_a_wrong_number_costs_only_its_wrong_part(ref, hyp, expected):
    assert counts(ref, hyp) == expected


@pytest.mark.parametrize(("say", "gap"), [(cn2an.an2cn, "个"), (num2words, " and ")])
def test_a_long_text_of_little_but_numbers(say, gap):
    values = random.Random(2).choices(range(3000), k=600)
    written, spoken = (gap.join(map(how, values)) for how in (str, say))
    assert counts(written, spoken)[0] == counts(spoken, written)[0] == 0


def test_a_measure_said_digit_by_digit_is_right_only_where_the_reference_says_so():
    assert counts("调到二六度", "调到26度")[0] == counts("罚七零零零万", "罚7000万")[0] == 0
    assert counts("调到26度", "调到二六度")[0] == counts("wait 23 minutes", "wait two three minutes")[0] == 1


pieces = st.sampled_from([*"0123456789-+.,:/%$~ {}@<>[]'万年元乾a\n\0", "°c", "th", " million", "00000", "\U000f0001"])
junk = st.lists(pieces, max_size=12).map("".join)


@given(st.lists(st.tuples(junk, junk), min_size=1, max_size=30), st.sampled_from(["mixed", "char", "word"]))
def test_any_text_is_scored_and_its_counts_add_up(pairs, unit):
    refs, hyps = zip(*pairs, strict=True)
    trials = earbench.score(refs, hyps, unit=unit).results.trials
    assert (trials["substitutions"] + trials["deletions"] <= trials["ref_tokens"]).all()
    assert wrong(refs, [f"{ref}。" for ref in refs]) == []


@pytest.mark.parametrize("normalize", ["default", "none", "wenet", "whisper"])
def test_sclite_alternatives_count_as_the_one_that_was_heard(normalize):
    ref = "open { @ / the } { door / front gate }"
    assert counts(ref, "open door", normalize=normalize) == (0, 2)
    assert counts(ref, "open the front gate", normalize=normalize) == (0, 4)
    assert counts(ref, "open the window", normalize=normalize) == (1, 3)


def test_an_alternative_may_hold_a_number():
    assert counts("wait { 5 / a few } minutes", "wait five minutes") == (0, 3)


def test_equivalents_work_both_ways_on_whole_words_and_are_in_the_signature(write):
    path = write("same.txt", "# ours\nWi-Fi，无线网\nok / okay\n4S店, 经销商\n", "gbk")
    assert counts("打开无线网", "打开WIFI", equivalents=path) == (0, 5)
    assert counts("打开wifi", "打开無線網", equivalents=path) == (0, 3)
    assert counts("去经销商", "去4s店", equivalents=path)[0] == counts("去4S店", "去四S店", equivalents=path)[0] == 0
    assert counts("okay book", "OK bookay", equivalents=path) == (1, 2)
    assert "|equivalents:" in earbench.score("a", "a", equivalents=path).signature


def test_fillers_and_erhua_can_be_ignored():
    assert counts("嗯，那个啊打开 um the umbrella", "那个打开 the umbrella uh", ignore="fillers") == (0, 6)
    assert counts("在那儿玩儿一会儿", "在那玩一会", ignore="erhua") == (0, 5)
    assert counts("给女儿放儿歌", "给女放歌", ignore="erhua") == (2, 6)
    assert earbench.score("a", "a", ignore="fillers,erhua").signature.endswith("|ignore:erhua+fillers")


def test_none_changes_nothing():
    assert counts("Hello, 世界24", "hello 世界二十四", normalize="none") == (4, 4)


def test_the_raw_rate_stands_beside_the_normalised_one():
    overall = earbench.score(["调到二十四度。", "开灯"], ["调到24度", "关灯"]).overall
    assert overall["fractions"]["error_rate"] == [1, 8]
    assert overall["fractions"]["raw_error_rate"] == [5, 9]


def test_the_wenet_preset_follows_its_script_faults_and_all():
    # Case, tags and listed marks go. A comma stays on its word, and numbers are not read.
    assert counts("你好，<unk>Hello！", "你好 hello", normalize="wenet") == (0, 3)
    assert counts("hello, 24度", "hello 二十四度", normalize="wenet") == (4, 3)


def test_the_whisper_preset_gives_the_figure_of_its_normaliser_and_jiwer(shared):
    import jiwer
    from whisper_normalizer.english import EnglishTextNormalizer

    folder = shared / "transcripts/libri_clean_rnnt"
    refs, hyps = (
        [line.partition(" ")[2] for line in (folder / name).read_text(encoding="utf-8").splitlines()[:400]]
        for name in ("ref.txt", "hyp.txt")
    )
    theirs = jiwer.wer(*(list(map(EnglishTextNormalizer(), texts)) for texts in (refs, hyps)))
    assert earbench.score(refs, hyps, normalize="whisper").overall["error_rate"] == pytest.approx(theirs)
    assert counts("今年(笑)2024。", "今年2025", normalize="whisper") == (1, 6)
