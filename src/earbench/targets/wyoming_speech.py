"""`--tts wyoming://HOST:PORT`: a synthetic voice from a Wyoming service, such as Piper."""

import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, BinaryIO, cast

import numpy as np
from wyoming.event import Event, read_event, write_event

from earbench.formats.sound import to_mono
from earbench.model.errors import InputError, TargetError, unknown
from earbench.model.records import Clip
from earbench.targets.base import Speak
from earbench.targets.services import MAX_ANSWER_BYTES, TIMEOUT_S, read_address


class WyomingSpeech:
    def __init__(self, spec: str, model: str | None) -> None:
        address = read_address(spec, "wyoming://localhost:10200", needs_port=True)
        if model:
            raise InputError("a Wyoming service takes no --tts-model. Choose a voice with --sweep voice=NAME.")
        self._name, self._place = f"wyoming://{address.netloc}", (address.hostname, address.port or 0)

    def settings(self, voice: str) -> Mapping[str, Any]:
        return {"synthesiser": self._name, "voice": voice}

    def default_voice(self, text: str) -> str:
        return ""

    def script(self, text: str) -> str:
        return text

    def open(self) -> Speak:
        return self._speak

    @cached_property
    def _voices(self) -> list[str]:
        with self._asking(Event("describe")) as events:
            info = next(event for event in events if event.type == "info")
            return [voice["name"] for program in info.data.get("tts") or [] for voice in program.get("voices") or []]

    def _speak(self, script: str, voice: str) -> Clip:
        # Some services answer an unknown name in their default voice, which would then be labelled wrongly.
        if voice and self._voices and voice not in self._voices:
            raise unknown("voice", voice, self._voices)
        chunks, formats = [], set()
        with self._asking(
            Event("synthesize", {"text": script, **({"voice": {"name": voice}} if voice else {})})
        ) as events:
            for event in events:
                if event.type == "audio-stop":
                    break
                if event.type == "audio-chunk" and event.payload:
                    chunks.append(event.payload)
                    formats.add(tuple(int(event.data[name]) for name in ("rate", "width", "channels")))
            if len(formats) != 1:
                raise TargetError(f"{self._name} sent {'audio in several formats' if formats else 'no audio'}")
            rate_hz, width, channels = formats.pop()
            if not (4_000 <= rate_hz <= 192_000 and width in (2, 3, 4) and channels > 0):
                raise TargetError(f"{self._name} sent {channels} channels of {8 * width} bits at {rate_hz} Hz")
            # The top two bytes of each sample, whatever its width.
            top = np.frombuffer(b"".join(chunks), np.uint8).reshape(-1, width)[:, -2:].copy().view("<i2")
            return Clip(to_mono(top.reshape(-1, channels).astype(np.float32) / np.float32(32768)), rate_hz)

    @contextmanager
    def _asking(self, request: Event) -> Iterator[Iterator[Event]]:
        try:
            with socket.create_connection(self._place, TIMEOUT_S) as link, link.makefile("rwb") as file:
                write_event(request, cast(BinaryIO, file))
                yield self._events(cast(BinaryIO, _Limited(file)))
        except OSError as error:
            raise TargetError(f"{self._name}: {error.strerror or error}") from None
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise TargetError(f"{self._name} does not speak the Wyoming protocol") from None

    def _events(self, file: BinaryIO) -> Iterator[Event]:
        while event := read_event(file):
            if event.type == "error":
                raise TargetError(f"{self._name}: {str(event.data.get('text'))[:300]}")
            yield event
        raise TargetError(f"{self._name} broke off, or does not speak the Wyoming protocol")


class _Limited:
    """Refuses an answer that is too long before it reaches memory."""

    def __init__(self, file: Any) -> None:
        self._file, self._left = file, MAX_ANSWER_BYTES

    def _spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise TargetError(f"its answer is over the limit of {MAX_ANSWER_BYTES >> 20} MB")

    def readline(self) -> bytes:
        line = bytes(self._file.readline(self._left + 1))
        self._spend(len(line))
        return line

    def read(self, size: int) -> bytes:
        self._spend(size)
        return bytes(self._file.read(size))
