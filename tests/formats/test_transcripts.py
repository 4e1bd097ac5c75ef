import gzip
import json
from pathlib import Path

import pytest

import earbench
from earbench.formats.tables import Layout
from earbench.formats.transcripts import read_transcripts

SITUATIONS = {
    case["id"]: case
    for case in map(json.loads, (Path(__file__).parents[1] / "data/situations.jsonl").read_text("utf-8").splitlines())
}


def pairs(*sides, **options):
    return earbench.score(*sides, **options).details.select("id", "ref", "hyp").rows()


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def textgrid(**tiers):
    """Praat's long form."""
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 9\ntiers? <exists>\n'
    text += f"size = {len(tiers)}\nitem []:\n"
    for number, (name, labels) in enumerate(tiers.items(), 1):
        text += f'  item [{number}]:\n    class = "IntervalTier"\n    name = "{name}"\n    xmin = 0\n    xmax = 9\n'
        text += f"    intervals: size = {len(labels)}\n"
        for place, (start, end, label) in enumerate(labels, 1):
            text += f'    intervals [{place}]:\n      xmin = {start}\n      xmax = {end}\n      text = "{label}"\n'
    return text


@pytest.mark.parametrize("name", ["io01", "io05"])
def test_rows_pair_by_id_and_strays_are_listed(write, name):
    given, expect = SITUATIONS[name]["input"], SITUATIONS[name]["expect"]
    score = earbench.score(write("ref.txt", given["ref"]), write("hyp.txt", given["hyp"]))
    errors, tokens = score.overall["fractions"]["error_rate"]
    found = {"missing": score.missing, "extra": score.extra, "errors": errors, "ref_tokens": tokens}
    assert {key: found[key] for key in expect} == expect
    assert score.overall["deletions"] == errors


def test_kaldi_text_in_any_order_with_any_white_space(write):
    ref = write("text", "007\t开灯\r\n\r\n  7   null  \r\n空调_3\u3000关灯\r\nu4\r\n", "gbk")
    assert pairs(ref, write("hyp", "u4 嗯\n空调_3 关灯\n7 null\n007")) == [
        ("007", "开灯", ""), ("7", "null", "null"), ("空调_3", "关灯", "关灯"), ("u4", "", "嗯"),
    ]  # fmt: skip


def test_an_empty_hypothesis_file_is_all_missing(write):
    assert earbench.score(write("ref.txt", "u1 a\nu2 b\n"), write("hyp.txt", "")).missing == ["u1", "u2"]


@pytest.mark.parametrize("side", [0, 1])
def test_a_duplicate_id_is_an_error(write, cli, side):
    files = [write("good.txt", "u1 a\n"), write("twice.txt", "u1 a\nu2 b\nu1 c\n")]
    assert "twice.txt, row 3: duplicate id 'u1'" in cli("score", *files[:: 1 if side else -1]).message


def test_only_the_last_brackets_of_a_trn_line_are_its_id(write):
    case = SITUATIONS["io02"]
    score = earbench.score(write("ref.trn", case["input"]["trn"]), write("hyp.txt", ";; note\nplay demo (S1-01)\n"))
    assert score.details.select("id", "ref_tokens").to_dicts() == [case["expect"]]
    assert score.missing == []


def test_a_loose_quote_in_common_voice_swallows_no_row(write):
    ref = write("test.tsv", SITUATIONS["io03"]["input"]["tsv"])
    assert pairs(ref, write("hyp.txt", "b 关灯\na 开灯\n")) == [("a.mp3", '"开灯', "开灯"), ("b.mp3", "关灯", "关灯")]


@pytest.mark.parametrize(
    ("ref", "hyp"),
    [
        ("打开空调\n\n调到26度\n", "打开空条\n嗯\n\n\n"),
        ("turn on\n\nturn off\n", "turn in\nuh\n\n"),
        ("打 开 空 调\n\n关 灯\n", "打 开\n嗯\n关\n"),
    ],
)
def test_plain_lines_pair_by_position_and_a_blank_one_is_silence(write, ref, hyp):
    expected = list(zip("123", ref.split("\n"), hyp.split("\n"), strict=False))
    assert pairs(write("ref.txt", ref), write("hyp.txt", hyp)) == expected


def test_lines_that_may_or_may_not_have_ids_need_a_choice(write, cli):
    files = write("ref.txt", "open the door\nclose it\n"), write("hyp.txt", "open a door\nclose it\n")
    assert "cannot tell whether 'open' is an id" in cli("score", *files).message
    assert earbench.score(*files, format="lines").overall["ref_tokens"] == 5
    assert earbench.score(*files, format="kaldi").overall["ref_tokens"] == 3


@pytest.mark.parametrize("text", ["10 minutes\n20 minutes\n", "Siri 打开空调\nAlexa 关闭空调\n"])
def test_a_spoken_first_word_is_not_taken_for_an_id(write, cli, text):
    assert "--format" in cli("score", write("ref.txt", text), write("hyp.txt", text)).message


def test_lines_of_bare_numbers_are_speech_and_counted_ids_are_ids(write):
    assert pairs(write("r.txt", "10086\n110\n"), write("h.txt", "10086\n119\n"))[1] == ("2", "110", "119")
    assert pairs(write("r.txt", "1 on\n2 off\n"), write("h.txt", "2\n")) == [("1", "on", ""), ("2", "off", "")]


def test_tables_whose_audio_disagrees_are_not_paired_by_number(write, cli):
    files = (
        write("r.csv", "序号,音频,文本\n1,a.wav,开\n2,b.wav,关\n"),
        write("h.csv", "序号,音频,文本\n1,b.wav,关\n2,a.wav,开\n"),
    )
    assert "another row's audio" in cli("score", *files).message
    assert cli("score", *files, "--column", "id=音频", "--json").json["overall"]["error_rate"] == 0


def test_plain_lines_must_be_as_many(write, cli):
    assert "must agree" in cli("score", write("ref.txt", "开灯\n关灯\n"), write("hyp.txt", "开灯\n")).message


@pytest.mark.parametrize(
    ("name", "records"),
    [
        (
            "nemo.json",
            [{"audio_filepath": f"/data/u{n}.wav", "duration": 1.5, "text": t} for n, t in ((1, "开灯"), (2, "关灯"))],
        ),
        ("data.list", [{"key": f"u{n}", "wav": "x.wav", "txt": t} for n, t in ((1, "开灯"), (2, "关灯"))]),
        (
            "supervisions.jsonl.gz",
            [{"id": f"u{n}", "recording_id": "r", "text": t} for n, t in ((1, "开灯"), (2, "关灯"))],
        ),
        (
            "cuts.jsonl.gz",
            [
                {"id": "u1", "supervisions": [{"id": "s", "text": "开", "speaker": "a"}, {"id": "t", "text": "灯"}]},
                {"id": "u2", "supervisions": [{"id": "v", "text": "关灯"}], "recording": {"id": "r", "sources": []}},
            ],
        ),
    ],
)
def test_manifests(write, name, records):
    content = jsonl(*records).encode()
    path = write(name, gzip.compress(content) if name.endswith(".gz") else content)
    assert earbench.score(path, write("hyp.txt", "u2 关灯\nu1 开等\n")).overall["fractions"]["error_rate"] == [1, 4]
    assert earbench.score(write("ref.txt", "u2 关灯\nu1 开等\n"), path).overall["fractions"]["error_rate"] == [1, 4]


def test_a_nemo_manifest_with_predictions_is_a_table_or_the_hypotheses(write):
    rows = [{"audio_filepath": "a.wav", "offset": n, "text": "开灯", "pred_text": "关灯"} for n in (0, 5)]
    path = write("out.json", jsonl(*rows))
    assert pairs(path) == pairs(path, path) == [("a.wav@0", "开灯", "关灯"), ("a.wav@5", "开灯", "关灯")]


def test_references_are_never_scored_as_their_own_hypotheses(write, cli):
    table = write("t.csv", "id,标注文本\nu1,开灯\n")
    assert "no hyp column" in cli("score", table, table).message
    files = write("r.csv", "id,text\n1,on\n"), write("h.csv", "id,text,output\n1,on,off\n")
    assert "--column hyp=output" in cli("score", *files).message


def test_a_textgrid_label_may_hold_quotes_and_lines(write):
    case = SITUATIONS["io06"]
    text = textgrid(words=[(0, 1, ""), (1, 2, "?")]).replace('text = "?"', case["input"]["interval"])
    path = write("a.TextGrid", b"\xfe\xff" + text.encode("utf-16-be"))
    assert read_transcripts(path, Layout()).table["ref"].to_list() == [case["expect"]["text"]]


def test_a_short_textgrid_and_a_choice_of_tier(write, cli):
    short = write(
        "a.TextGrid",
        "\n".join(
            [
                'File type = "ooTextFile"',
                '"TextGrid"',
                *["0", "9", "<exists>", "1", '"IntervalTier"', '"w"', "0", "9", "1", "0", "2.5e0", '"开灯"'],
            ]
        ),
    )
    both = write("b.TextGrid", textgrid(words=[(0, 2, "关灯")], phones=[(0, 1, "g")]))
    assert "words, phones" in cli("score", short, both).message
    assert pairs(short, both, tier="w,words") == [("a-1", "开灯", "关灯")]
    assert "damaged" in cli("score", short, write("c.TextGrid", textgrid(w=[(0, 1, "a")])[:-12])).message


def test_audacity_labels(write):
    table = read_transcripts(write("labels.txt", SITUATIONS["io07"]["input"]["text"]), Layout()).table
    assert [list(row) for row in table.select("start_s", "end_s", "ref").rows()] == SITUATIONS["io07"]["expect"][
        "labels"
    ]


def test_labels_with_times_pair_by_overlap(write):
    ref = write(
        "a.TextGrid", textgrid(w=[(0, 1, "开灯"), (1, 2, "关灯"), (3, 4, "开门"), (4, 5, "关门"), (6, 7, "停")])
    )
    hyp = write("heard.txt", "0.1\t1.05\t开灯\n1.1\t1.5\t关\n1.7\t1.7\t灯\n3.0\t5.0\t开门关门\n8.0\t8.5\t嗯\n")
    assert [row[1:] for row in pairs(ref, hyp)] == [
        ("开灯", "开灯"), ("关灯", "关 灯"), ("开门 关门", "开门关门"), ("停", ""), ("", "嗯"),
    ]  # fmt: skip


def test_a_folder_of_textgrids_against_a_line_per_recording(write):
    write("grids/u1.TextGrid", textgrid(w=[(0, 1, "开"), (1, 2, "灯")]))
    write("grids/u2.TextGrid", textgrid(w=[(0, 1, "停")]))
    assert pairs(Path("grids"), write("hyp.txt", "u2 听\nu1 开灯\n")) == [("u1", "开 灯", "开灯"), ("u2", "停", "听")]
