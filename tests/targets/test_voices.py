"""Synthetic voices, each heard by a real recogniser. The services are other people's, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from wyoming.event import Event, read_event, write_event

import earbench
from earbench.targets.ipa import Phonemiser
from earbench.targets.kokoro import REPOSITORY

MANDARIN = ["打开客厅的灯", "温度调到23度", "音量调高", "播放音乐", "关闭窗帘", "重新启动"]
ENGLISH = ["turn on the kitchen light", "set a timer for 25 minutes", "play some music"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EARBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")])))


@pytest.fixture
def voices(needs):
    needs(find_spec("onnxruntime"), 'needs pip install ".[kokoro]"')
    return Path(needs(os.environ.get("EARBENCH_KOKORO"), "needs Kokoro's voice files: set EARBENCH_KOKORO"))


@pytest.fixture
def understood(write):
    """Has a voice say the texts, and returns what PocketSphinx makes of them among all the commands."""

    def say(texts, **options):
        built = earbench.build(write("t.csv", "\n".join(["ref", *texts])), "out", **options)
        commands = write("commands.txt", "\n".join(MANDARIN + ENGLISH))
        return earbench.score(earbench.run(built, f"pocketsphinx:{commands}", "run", jobs=1)).details

    return say


@pytest.mark.parametrize(
    ("text", "phonemes"),
    [
        ("调高", "tʰjau↗ kau→."),
        ("空调，调查！", "kʰʊ→ŋtʰjau↗, tjau↘ꭧʰa↗!"),
        ("银行行长", "i↗nxa↗ŋxa↗ŋꭧa↓ŋ."),
        ("26度", "ɚ↘ʂɨ↗ljou↘ tu↘."),
        ("不要", "pu↗jau↘."),
        ("一个", "i↗kɤ↘."),
        ("第一天", "ti↘i→tʰjɛ→n."),
        ("Computer, 25", "kəmpjˈutəɹ twˈɛnti fˈIv."),
        ("打开air conditioner", "ta↓kʰai→ ˈɛɹ kəndˈɪʃənəɹ."),
    ],
)
def test_polyphones_and_numbers_are_read_in_context(text, phonemes):
    assert Phonemiser()(text).replace(" ", "") == phonemes.replace(" ", "")


@pytest.mark.parametrize("text", ["привет", "……"])
def test_what_cannot_be_said_is_refused_and_not_skipped(text):
    with pytest.raises(earbench.InputError):
        Phonemiser()(text)


def test_kokoro_speaks_new_commands_and_a_recogniser_understands_them(voices, understood, cli):
    trials = understood(MANDARIN + ENGLISH)
    assert trials["hyp"].to_list() == MANDARIN + ENGLISH
    assert trials["synthetic"].all()
    assert trials["speaker"].to_list() == ["zf_xiaoxiao"] * 6 + ["af_heart"] * 3
    assert (
        "row 2: unknown voice 'zf_xiaoxia'" in cli("build", "t.csv", "-o", "x", "--sweep", "voice=zf_xiaoxia").message
    )


def test_a_missing_extra_names_its_install_command(write, cli, monkeypatch):
    monkeypatch.setattr("earbench.targets.kokoro.find_spec", lambda _: None)
    assert 'pip install ".[kokoro]"' in cli("build", write("t.csv", "ref\n开机\n"), "-o", "out").message


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(words, port, **environment):
    with subprocess.Popen(words, env=os.environ | environment) as process:
        try:
            for _ in range(1200):
                assert process.poll() is None, "the server ended"
                with socket.socket() as probe:
                    if not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.1)
            yield
        finally:
            process.kill()


@pytest.fixture
def program(needs):
    def find(name):
        path = os.environ.get("EARBENCH_SERVERS")
        return needs(path and shutil.which(name, path=path), f"needs {name}: set EARBENCH_SERVERS to its folder")

    return find


def test_piper_speaks_over_wyoming_and_is_not_asked_twice(program, understood, cli, tmp_path):
    piper, port, voice = program("wyoming-piper"), free_port(), "en_US-ljspeech-medium"
    from huggingface_hub import hf_hub_download

    for ending in (".onnx", ".onnx.json"):
        model = Path(hf_hub_download("rhasspy/piper-voices", f"en/en_US/ljspeech/medium/{voice}{ending}"))
    options = {"tts": f"wyoming://127.0.0.1:{port}", "sweep": {"voice": voice}, "jobs": 1}
    words = [piper, "--voice", voice, "--uri", f"tcp://127.0.0.1:{port}", "--data-dir", model.parent]
    with serving([*words, "--download-dir", tmp_path], port):
        assert understood(ENGLISH, **options)["hyp"].to_list() == ENGLISH
        refused = cli("build", "t.csv", "-o", "x", "--tts", options["tts"], "--sweep", "voice=nobody")
        assert "unknown voice 'nobody'" in refused.err
    assert earbench.build("t.csv", "again", **options).synthetic == 3


def test_fastkokoro_speaks_over_the_openai_protocol(program, voices, understood, write):
    server, python, port = program("fastkokoro"), program("python"), free_port()
    from huggingface_hub import hf_hub_download

    # This server takes the model only with a flat output.
    flatten = (
        "import onnx, sys; m = onnx.load(sys.argv[1]); g = m.graph;"
        " g.node.append(onnx.helper.make_node('Squeeze', [g.output[0].name], ['flat']));"
        " g.output[0].CopyFrom(onnx.helper.make_tensor_value_info('flat', 1, ['n'])); onnx.save(m, 'flat.onnx')"
    )
    subprocess.run([python, "-c", flatten, hf_hub_download(REPOSITORY, "onnx/model.onnx")], check=True)
    np.savez("voices.npz", af_heart=np.fromfile(next(voices.rglob("af_heart.bin")), "<f4").reshape(-1, 1, 256))
    settings = {"HOST": "127.0.0.1", "PORT": str(port), "MODEL_PATH": "flat.onnx", "VOICES_PATH": "voices.npz"}
    settings |= {"CACHE_DIR": "cache", "JIT": "false", "WARMUP": "false", "ONNX_INTRA_OP_NUM_THREADS": "1"}
    with serving([server], port, **{f"FASTKOKORO_{name}": value for name, value in settings.items()}):
        trials = understood(
            ENGLISH, tts=f"http://127.0.0.1:{port}/v1", tts_model="kokoro", sweep="voice=af_heart", jobs=1
        )
    Path("flat.onnx").unlink()
    assert trials["hyp"].to_list() == ENGLISH


@pytest.fixture
def faulty_http():
    """Gives the answers in `answers` in turn, each a status, a body and the length that it claims."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(
                (self.headers["Authorization"], json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            status, body, *claimed = server.answers.pop(0)
            self.send_response_only(status)
            self.send_header("Content-Length", str(claimed[0] if claimed else len(body)))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_only_cases_with_no_recording_are_spoken_and_a_busy_service_is_asked_again(
    faulty_http, example, write, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-service")
    faulty_http.answers = [(429, b"busy"), *[(200, (example / "yunxi_00.flac").read_bytes())] * 2]
    table = write("t.csv", "id,audio,ref\nsaid,,开机\nagain,,开机\nown,example/yunxi_01.flac,关机\n")
    run = earbench.run(table, lambda _: "", "run", tts=faulty_http.url, sweep="voice=a,b", jobs=1)
    assert pl.read_ndjson(run.path / "cases.jsonl").select("id", "voice", "synthetic").rows() == [
        *((f"{name}@voice={voice}", voice, True) for name in ("said", "again") for voice in "ab"),
        ("own", None, False),
    ]
    body = {"model": "tts-1", "input": "开机", "response_format": "wav"}
    assert faulty_http.requests == [(None, body | {"voice": voice}) for voice in "aab"]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(401, b"bad key: a-secret-key-123")], "answered 401: bad key: [the key]"),
        ([(503, b"down")] * 4, "answered 503: down"),
        ([(200, b"<html>")], "not WAV"),
        ([(200, b"RIFF", 9000)], "broke off"),
    ],
)
def test_faults_of_an_http_service(faulty_http, write, cli, monkeypatch, answers, cause):
    monkeypatch.setenv("EARBENCH_TTS_KEY", "a-secret-key-123")
    faulty_http.answers = list(answers)
    message = cli("build", write("t.csv", "ref\n开机\n"), "-o", "out", "--tts", faulty_http.url).message
    assert "t.csv, row 2" in message
    assert cause in message
    assert faulty_http.requests[0][0] == "Bearer a-secret-key-123"
    assert not list(Path().rglob("*.wav"))


CHUNK = Event("audio-chunk", {"rate": 16_000, "width": 2, "channels": 1}, bytes(16_000))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([CHUNK], "broke off"),
        ([CHUNK, Event("audio-stop")], "only silence"),
        ([Event("audio-stop")], "no audio"),
        ([Event("error", {"text": "no such model"})], "no such model"),
        ([b"[1]\n"], "does not speak the Wyoming protocol"),
        ([b'{"type": "audio-chunk", "payload_length": 99999999999}\n'], "over the limit"),
    ],
)
def test_faults_of_a_wyoming_service(write, cli, answer, cause):
    def serve():
        with server.accept()[0] as link, link.makefile("rwb") as file:
            read_event(file)
            for part in answer:
                file.write(part) if isinstance(part, bytes) else write_event(part, file)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        address = f"wyoming://127.0.0.1:{server.getsockname()[1]}"
        assert cause in cli("build", write("t.csv", "ref\n开机\n"), "-o", "out", "--tts", address).message


@pytest.mark.parametrize("address", ["http://me:hunter2@127.0.0.1/v1", "http://127.0.0.1/v1?key=hunter2"])
def test_an_address_with_a_secret_in_it_is_refused_unseen(write, cli, address):
    message = cli("build", write("t.csv", "ref\n开机\n"), "-o", "out", "--tts", address).message
    assert "EARBENCH_TTS_KEY" in message
    assert "hunter2" not in message
