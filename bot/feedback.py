"""The opt-in log of misses and votes, which `kb ingest` reads into the backlog."""

import json
import threading
from pathlib import Path

from kb.errors import InputError
from kb.paste.excerpt import excerpt
from kb.scrub import scrub
from kb.terminal import tell

WORDS_NEAR_A_CUT = 10


def scrubbed_excerpt(text: str) -> str:
    """A log can be too long to scrub whole, but a cut may halve a secret or take away its name.

    So a line that was cut loses its ends, which for most lines is all of it.
    """
    whole = set(text.split("\n"))
    lines = (
        line if line in whole else " ".join(scrub(line).split()[WORDS_NEAR_A_CUT:-1])
        for line in excerpt(text).split("\n")
    )
    return scrub("\n".join(lines))


class FeedbackLog:
    """With no path, nothing is kept."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.lock = threading.Lock()

    @classmethod
    def from_path(cls, path: Path | None) -> "FeedbackLog":
        try:
            if path:
                path.touch(mode=0o600)
                path.open("a").close()
        except OSError as error:
            raise InputError(f"can't write the log {path}: {error.strerror}") from error
        return cls(path)

    def add(self, text: str, entry: str | None = None, helped: bool | None = None) -> None:
        if self.path is None:
            return
        line = {"kind": "vote" if entry else "miss", "text": scrubbed_excerpt(text)}
        try:
            with self.lock, self.path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({**line, "entry": entry, "helped": helped}) + "\n")
        except OSError as error:
            tell(f"warning: can't write the log {self.path}: {error.strerror}")
