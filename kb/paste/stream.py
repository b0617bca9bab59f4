"""Read a pipe to its end, so that the program that writes to it is never stopped."""

import codecs
from functools import partial
from typing import IO

from kb.files import MAX_INPUT_BYTES, SAMPLE_BYTES, decode, guess_encoding, without_holes
from kb.paste.clean import shortened

BLOCK_BYTES = 4 * 2**20


def read_stream(stream: IO[bytes], name: str) -> str:
    """Past the limit for one text, only the parts around errors are kept."""
    start = stream.read(MAX_INPUT_BYTES)
    if len(start) < MAX_INPUT_BYTES:
        return decode(start, name)
    start = without_holes(start)
    decode(start[:SAMPLE_BYTES], name)  # refuses binary data
    decoder = codecs.getincrementaldecoder(guess_encoding(start))("replace")
    kept = ""
    for offset in range(0, len(start), BLOCK_BYTES):
        kept = shortened(kept + decoder.decode(start[offset : offset + BLOCK_BYTES]))
    for block in iter(partial(stream.read, BLOCK_BYTES), b""):
        kept = shortened(kept + decoder.decode(block))
    return kept
