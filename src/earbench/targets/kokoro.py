"""`--tts kokoro`: Kokoro-82M, a synthetic voice for Mandarin and English that runs on this machine."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from earbench.formats.files import read_bytes, read_text
from earbench.formats.sound import digest
from earbench.model.errors import InputError, TargetError, unknown
from earbench.model.records import Clip
from earbench.targets.base import Speak

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
_MODEL, _TOKENS = "onnx/model.onnx", "tokenizer.json"
_RATE_HZ = 24_000
# A voice is a style for each length of utterance, up to the longest that the model takes.
_STYLES = (510, 256)
_MOST_PHONEMES = 400


class Kokoro:
    def __init__(self, spec: str, folder: str | None) -> None:
        if spec.lower() != "kokoro":
            raise InputError(f"--tts {spec}: write --tts kokoro, and choose a voice with --sweep voice=NAME.")
        if not (find_spec("onnxruntime") and find_spec("huggingface_hub")):
            raise InputError(
                'cases with no recording need a voice. For Kokoro, run pip install ".[kokoro]" in the earbench'
                " folder. Or name a service with --tts."
            )
        folder = folder or os.environ.get("EARBENCH_KOKORO")
        self._folder = Path(folder).expanduser().absolute() if folder else None
        if self._folder and not self._folder.is_dir():
            raise InputError(f"{self._folder}: not a folder. It should hold Kokoro's files.")

    def __getstate__(self) -> dict[str, Any]:
        # A worker is sent phonemes, and needs no dictionary.
        return {"_folder": self._folder}

    def settings(self, voice: str) -> Mapping[str, Any]:
        return {"synthesiser": "kokoro", "model": self._model_digest, "voice": digest(self._voice(voice))}

    def default_voice(self, text: str) -> str:
        from earbench.text.tokens import HAN

        return "af_heart" if re.search("[A-Za-z]", text) and not re.search(f"[{HAN}]", text) else "zf_xiaoxiao"

    def script(self, text: str) -> str:
        return self._phonemise(text)

    def open(self) -> Speak:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # One thread, so that sums are taken in one order however many cores there are.
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        model, tokens = self._file(_MODEL), self._file(_TOKENS)
        try:
            session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
            numbers = json.loads(read_text(tokens))["model"]["vocab"]
        except Exception as error:
            raise InputError(f"{model}: this or {tokens.name} is damaged, or is not Kokoro's: {error}") from None

        @cache
        def styles(voice: str) -> Any:
            data = read_bytes(path := self._voice(voice))
            if len(data) < 4 * _STYLES[0] * _STYLES[1] or len(data) % (4 * _STYLES[1]):
                raise InputError(f"{path}: not a Kokoro voice.")
            return np.frombuffer(data, "<f4").reshape(-1, 1, _STYLES[1])

        def speak(script: str, voice: str) -> Clip:
            parts = []
            for piece in _pieces(script):
                if strange := set(piece) - set(numbers):
                    raise TargetError(f"the model has no sound '{min(strange)}'")
                ids = np.array([[0, *(numbers[sound] for sound in piece), 0]], np.int64)
                inputs = {"input_ids": ids, "style": styles(voice)[len(piece)], "speed": np.ones(1, np.float32)}
                parts.append(session.run(None, inputs)[0].ravel())
            return Clip(np.concatenate(parts), _RATE_HZ)

        return speak

    @cached_property
    def _phonemise(self) -> Callable[[str], str]:
        from earbench.targets.ipa import Phonemiser

        return Phonemiser()

    @cached_property
    def _model_digest(self) -> str | None:
        return digest(self._file(_MODEL))

    def _voice(self, name: str) -> Path:
        if not re.fullmatch(r"[\w-]+", name):
            raise InputError(f"'{name}' is not the name of a Kokoro voice, such as zf_xiaoxiao.")
        known = sorted(path.stem for path in self._folder.rglob("*.bin")) if self._folder else []
        if known and name not in known:
            raise unknown("voice", name, known[::-1])
        return self._file(f"voices/{name}.bin")

    def _file(self, name: str) -> Path:
        """From the user's folder, or from what was downloaded before, and only then from the network."""
        for path in (self._folder / name, self._folder / Path(name).name) if self._folder else ():
            if path.is_file():
                return path
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(kept := try_to_load_from_cache(REPOSITORY, name), str):
            return Path(kept)
        try:
            return Path(hf_hub_download(REPOSITORY, name))
        except Exception as error:
            raise InputError(
                f"Kokoro's {name} could not be downloaded from {REPOSITORY} ({type(error).__name__})."
                " Check the name, or put the file in a folder and give that with --tts-model."
            ) from None


def _pieces(script: str) -> Iterator[str]:
    """Parts that the model can take, cut after a clause where there is one."""
    while len(script) > _MOST_PHONEMES:
        head = script[:_MOST_PHONEMES]
        cut = max(map(head.rfind, ".!?;,:")) + 1 or head.rfind(" ") + 1 or len(head)
        yield script[:cut].strip()
        script = script[cut:].strip()
    if script:
        yield script
