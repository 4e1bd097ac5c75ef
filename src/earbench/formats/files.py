"""Bytes from a path, text from bytes, and files that appear whole or not at all."""

import codecs
import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from earbench.model.errors import InputError

MAX_FILE_BYTES = 2 << 30
# How much tidier than the others each reading must look. Text in another encoding is hardly ever valid
# UTF-8, but the reverse is common.
_HANDICAPS = {"utf_8": -100, "utf_16": -100, "gb18030": 0, "big5": 0.1, "cp1252": 0.1, "utf_16_le": 0.1}


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    too_large = InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 30} GB. Split the file.")
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise too_large
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as file:
            # Seeking unpacks without keeping anything, so a file past the limit never reaches memory.
            if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
                raise too_large
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: damaged, or not a gzip file.") from None
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def to_utf8(data: bytes, origin: object) -> bytes:
    """`data` as UTF-8 with no byte-order mark, which is what Polars reads."""
    # The high threshold keeps odd but valid text, such as a transcript full of tags.
    matches = from_bytes(data, cp_isolation=list(_HANDICAPS), threshold=100, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.chaos + _HANDICAPS[match.encoding], default=None)
    if match is None or (_HANDICAPS[match.encoding] > 0 and match.chaos > 0.1):
        raise InputError(f"{origin}: not text in UTF-8, GBK or UTF-16. Save it as UTF-8.")
    return (data if match.encoding == "utf_8" else str(match).encode()).removeprefix(codecs.BOM_UTF8)


def read_utf8(path: Path) -> bytes:
    """A text file as UTF-8, with every line ending in LF."""
    data = to_utf8(read_bytes(path), path)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    return read_utf8(path).decode()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        hint = " Close it if another program has it open." if isinstance(error, PermissionError) else ""
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.{hint}") from None
