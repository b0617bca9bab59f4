"""Read text as people save it, and write files whole or not at all."""

import os
import re
from pathlib import Path

from kb.errors import InputError

MAX_INPUT_BYTES = 64 * 2**20
SNIFFED = 4096
SAMPLE_BYTES = 2**20
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
UNREADABLE = re.compile("[\x00-\x06\x0b\x0e-\x1a\x1c-\x1f\ue000-\uf8ff]")
# A log that was emptied while its writer ran has a hole of NUL bytes. Fours keep UTF-32 in step.
HOLE = re.compile(b"\0" * 512 + rb"(?:\0{4})*+")


def ascii_share(text: str) -> float:
    return (len(text.encode("ascii", "ignore")) - text.count("\0")) / max(len(text), 1)


def guess_encoding(data: bytes) -> str:
    """Of the readings that are possible, the one in which an error message would be legible."""
    from charset_normalizer import from_bytes

    # The library rules out an encoding for half a character, which is how a cut log starts or ends.
    sample = data[:SAMPLE_BYTES].lstrip(bytes(range(128, 192))).rstrip(bytes(range(128, 256)))
    sample += bytes(-len(sample) % 4)
    # Colour codes and progress bars look like a wrong encoding to it, so no text is too messy.
    options = {"threshold": 100, "steps": 1, "chunk_size": 64, "preemptive_behaviour": False}
    readings = from_bytes(sample, cp_isolation=ENCODINGS, **options)  # type: ignore[arg-type]
    best = max(readings, key=lambda r: (ascii_share(str(r)), -ENCODINGS.index(r.encoding)))
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def is_binary(text: str) -> bool:
    start = text[:SNIFFED]
    unreadable = len(UNREADABLE.findall(start))
    return unreadable > 0.02 * len(start) + 1 or 0 < len(start) == unreadable


def without_holes(data: bytes) -> bytes:
    return HOLE.sub(b"", data)


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or a Western code page, with `\\n` line ends."""
    if len(data) > MAX_INPUT_BYTES:
        raise InputError(f"{name} is over {MAX_INPUT_BYTES >> 20} MiB: give the part that matters")
    content = without_holes(data)
    text = content.decode(guess_encoding(content), "replace").lstrip("\0")
    if is_binary(text) or (data and not data.strip(b"\0")):
        raise InputError(f"{name} is a binary file, not text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_INPUT_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from error
    finally:
        if partial.exists():
            partial.unlink()
