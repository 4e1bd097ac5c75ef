"""`command:'prog {audio}'`: a program that is given a WAV file and prints the text. No shell is involved."""

import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from earbench.formats.files import to_utf8
from earbench.formats.sound import write_wav
from earbench.model.errors import InputError, TargetError
from earbench.model.records import Clip, Event
from earbench.targets.base import Clock, Listener, transcript

MAX_OUTPUT_BYTES = 4 << 20
_MAX_LOG_BYTES = 1 << 30


class Command:
    def __init__(self, line: str) -> None:
        self._line = line
        self._words = _split(line)
        if len(self._words) == 1 and line[0] in "'\"":  # cmd.exe passes single quotes on
            self._words = _split(self._words[0])
        if not any("{audio}" in word for word in self._words):
            raise InputError(f"the target 'command:{line}' needs {{audio}} where the file's name goes.")
        program = shutil.which(self._words[0])
        if program is None:
            raise InputError(f"the target's program '{self._words[0]}' was not found, or is not executable.")
        self._words[0] = program

    def settings(self) -> Mapping[str, Any]:
        return {"target": f"command:{self._line}"}

    def open(self) -> Listener:
        return self._listen

    def _listen(self, clip: Clip, clock: Clock) -> list[Event]:
        with (
            tempfile.TemporaryDirectory() as folder,
            tempfile.TemporaryFile() as printed,
            tempfile.TemporaryFile() as log,
        ):
            # The name may end up inside `sh -c '…'`, so it keeps only characters that mean nothing there.
            path = Path(folder, "".join(c if c.isalnum() or c in "-." else "_" for c in clip.name) + ".wav")
            write_wav(clip, path)
            words = [word.replace("{audio}", str(path)) for word in self._words]
            # A file, not a pipe: a helper that the program leaves running would hold a pipe open.
            with subprocess.Popen(words, stdout=printed, stderr=log) as process:
                threading.Thread(target=_stop_flood, args=(process, printed, log), daemon=True).start()
            printed.seek(0)
            if len(output := printed.read(MAX_OUTPUT_BYTES + 1)) > MAX_OUTPUT_BYTES:
                raise TargetError(f"it printed more than the limit of {MAX_OUTPUT_BYTES >> 20} MB")
            if process.returncode:
                log.seek(max(0, log.tell() - 4096))
                last_words = log.read().decode(errors="replace").strip().splitlines()[-1:]
                raise TargetError(": ".join([f"exit status {process.returncode}", *last_words]))
        try:
            return transcript(" ".join(to_utf8(output, "its output").decode().split()), clock)
        except InputError:
            raise TargetError("it printed something that is not text") from None


def _stop_flood(process: subprocess.Popen[bytes], printed: IO[bytes], log: IO[bytes]) -> None:
    with suppress(OSError, ValueError):  # the trial is over, and the files are closed
        while process.returncode is None:
            if os.fstat(printed.fileno()).st_size > MAX_OUTPUT_BYTES or os.fstat(log.fileno()).st_size > _MAX_LOG_BYTES:
                process.kill()
            time.sleep(0.05)


def _split(line: str) -> list[str]:
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""  # backslashes are in paths there
    try:
        return list(words)
    except ValueError:
        raise InputError(f"the target 'command:{line}' has a quote that is not closed.") from None
