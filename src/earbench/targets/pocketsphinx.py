"""`pocketsphinx`: open English. `pocketsphinx:COMMANDS.txt`: one of a list of English or Mandarin commands."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pocketsphinx import Decoder

from earbench.audio.convert import resample, to_pcm16
from earbench.formats.files import read_text
from earbench.model.errors import InputError
from earbench.model.records import Clip, Event
from earbench.targets.base import Clock, Listener, transcript

MAX_COMMANDS = 10_000
_RATE_HZ = 16_000
_PADDING_S = 0.2
_NOISE_FLOOR = 3e-4
# Mandarin fits the English model loosely, so the default beams would prune the right command.
_GRAMMAR_SEARCH = {"beam": 1e-80, "wbeam": 1e-60, "pbeam": 1e-80, "bestpath": False}


class PocketSphinx:
    def __init__(self, commands_file: str) -> None:
        self._commands: list[str] = []
        # For each command, the ways to say it: a list of words, each with its pronunciations.
        self._spoken: list[list[list[list[str]]]] = []
        if commands_file:
            self._read_commands(Path(commands_file).expanduser())

    def settings(self) -> Mapping[str, Any]:
        return {"target": "pocketsphinx", **({"commands": self._commands} if self._commands else {})}

    def open(self) -> Listener:
        decoder, command_of = self._grammar_decoder() if self._commands else (Decoder(loglevel="FATAL"), {})

        def listen(clip: Clip, clock: Clock) -> list[Event]:
            # Forget the last clip's noise and level, or the answer would depend on the order of the cases.
            decoder.reinit_feat()
            decoder.start_utt()
            decoder.process_raw(to_pcm16(_padded(resample(clip, _RATE_HZ))), full_utt=True)
            decoder.end_utt()
            words = best.hypstr if (best := decoder.hyp()) else ""
            return transcript(command_of.get(words, "") if command_of else words, clock)

        return listen

    def _read_commands(self, path: Path) -> None:
        from earbench.targets.grammar import spoken_forms

        rows = {line.strip(): row for row, line in enumerate(read_text(path).splitlines(), 1) if line.strip()}
        if not 0 < len(rows) <= MAX_COMMANDS:
            raise InputError(f"{path}: needs from 1 to {MAX_COMMANDS:,} commands, one a line. It has {len(rows):,}.")
        self._commands = list(rows)
        self._spoken = spoken_forms(self._commands, Decoder(lm=None, loglevel="FATAL").lookup_word)
        for command, forms in zip(self._commands, self._spoken, strict=True):
            if not forms:
                raise InputError(f"{path}, row {rows[command]}: '{command}' cannot be read as English or Mandarin.")

    def _grammar_decoder(self) -> tuple[Any, dict[str, str]]:
        decoder = Decoder(lm=None, dict=None, loglevel="FATAL", **_GRAMMAR_SEARCH)
        # Words are numbered, so that nothing a user typed is read as grammar syntax.
        names: dict[tuple[str, ...], str] = {}
        command_of: dict[str, str] = {}
        for command, forms in zip(self._commands, self._spoken, strict=True):
            for words in forms:
                sentence = " ".join(names.setdefault(tuple(word), f"w{len(names)}") for word in words)
                command_of.setdefault(sentence, command)
        for pronunciations, name in names.items():
            for number, phones in enumerate(pronunciations, 1):
                decoder.add_word(name if number == 1 else f"{name}({number})", phones, False)
        decoder.add_jsgf_string("commands", f"#JSGF V1.0; grammar g; public <c> = {' | '.join(command_of)};")
        decoder.activate_search("commands")
        return decoder, command_of


def _padded(clip: Clip) -> Clip:
    """The model expects a pause at each end, and digital silence upsets it."""
    samples = np.pad(clip.samples, round(_PADDING_S * clip.rate_hz))
    floor = np.random.default_rng(0).standard_normal(len(samples), np.float32) * np.float32(_NOISE_FLOOR)
    return replace(clip, samples=samples + floor)
