"""`--tts http(s)://HOST/v1`: a synthetic voice from a service with OpenAI's `/audio/speech`."""

import json
import os
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from earbench.formats.sound import decode_clip
from earbench.model.errors import InputError, TargetError
from earbench.model.records import Clip
from earbench.targets.base import Speak
from earbench.targets.services import MAX_ANSWER_BYTES, TIMEOUT_S, read_address

_PATH = "/audio/speech"
_TRIES = 4
_WORTH_RETRYING = (408, 429, 500, 502, 503, 504)
_LONGEST_WAIT_S = 60


class OpenAISpeech:
    def __init__(self, spec: str, model: str | None) -> None:
        address = read_address(spec, "http://localhost:8000/v1", needs_port=False)
        self._url = address.geturl().rstrip("/").removesuffix(_PATH) + _PATH
        self._model = model or "tts-1"
        self._is_openai = (address.scheme, address.hostname) == ("https", "api.openai.com")

    def settings(self, voice: str) -> Mapping[str, Any]:
        return {"synthesiser": self._url, "model": self._model, "voice": voice}

    def default_voice(self, text: str) -> str:
        return "alloy"

    def script(self, text: str) -> str:
        return text

    def open(self) -> Speak:
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("the key for --tts has characters that no key has.")
        return self._speak

    @property
    def _key(self) -> str:
        # A key for OpenAI is never shown to another service.
        fallback = os.environ.get("OPENAI_API_KEY", "") if self._is_openai else ""
        return os.environ.get("EARBENCH_TTS_KEY", fallback).strip()

    def _speak(self, script: str, voice: str) -> Clip:
        body = {"model": self._model, "input": script, "voice": voice, "response_format": "wav"}
        request = Request(self._url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        if self._key:
            request.add_unredirected_header("Authorization", f"Bearer {self._key}")
        try:
            return decode_clip(self._fetch(request), f"the answer of {self._url}")
        except (OSError, HTTPException) as error:
            raise TargetError(f"{self._url}: {getattr(error, 'reason', error)}") from None

    def _fetch(self, request: Request, attempt: int = 1) -> bytes:
        try:
            with urlopen(request, timeout=TIMEOUT_S) as answer:
                data = bytes(answer.read(MAX_ANSWER_BYTES + 1))
                if len(data) > MAX_ANSWER_BYTES:
                    raise TargetError(f"its answer is over the limit of {MAX_ANSWER_BYTES >> 20} MB")
                # Half a sentence is still a valid WAV file.
                if answer.length:
                    raise TargetError(f"{self._url} broke off in the middle of its answer")
                return data
        except HTTPError as error:
            with error:
                said = " ".join(error.read(4096).decode(errors="replace").split())
            if error.code not in _WORTH_RETRYING or attempt == _TRIES:
                said = said.replace(self._key, "[the key]") if self._key else said
                raise TargetError(f"{self._url} answered {error.code}: {said[:300]}") from None
            asked = error.headers.get("Retry-After", "")
            time.sleep(min(_LONGEST_WAIT_S, int(asked) if asked.isdecimal() else 2**attempt / 4))
        return self._fetch(request, attempt + 1)
