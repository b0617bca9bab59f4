"""Recognise a traceback's frames, as Python, IPython, Colab, rich and pytest print them."""

import re

from kb.paste.model import Frame

FUNCTION = r"(?P<function><[\w :]{1,30}>|[\w.<>]*)"
LINE = r"(?P<line>\d{1,9})"
SOURCE_FILE = r"(?P<path>(?:[A-Za-z]:)?[^:\n\"]{1,300}?\.(?:py|pyx|pxi))"
CELL = r"(?P<path><ipython-input-[\w-]+>|(?:Cell|Input) In ?\[\d*\]|/tmp/ipy[\w/-]+\.py)"
FRAME_FORMS = [
    re.compile(form)
    for form in (
        rf"""File ["']?(?P<path>[^"\n]{{1,400}}?)["']?, line {LINE}(?:,? in ?{FUNCTION})?""",
        rf"{CELL}(?:, line {LINE})?(?:,? in ?{FUNCTION})?",
        rf"(?:File )?{SOURCE_FILE}:{LINE}[,:]? in\b ?{FUNCTION}",
        rf"(?=[~/.\\]|[A-Za-z]:|\S+\.py in ){SOURCE_FILE}(?P<line>) in\b ?{FUNCTION}",
        # A forum took `<ipython-input-…>` for an HTML tag and dropped it.
        r"(?P<path>)(?P<line>)in (?P<function>\w+)(?=\(.*\)$)",
    )
]
NUMBERED_CODE = re.compile(
    r"\s*+(?:(?P<arrow>-*>)?\s*\d{1,5}(?:\s[\s│]*(?P<code>.*)|$)|\(\.\.\.\))"
)
CARETS = re.compile(r"\s*[~^]+\s*$")


def read_frame(line: str) -> tuple[Frame, str] | None:
    """The frame that a line starts with, and the rest of the line."""
    line = line.lstrip(" \t`*|")
    if not (".p" in line or line.startswith(("File", "Cell", "Input", "<ipy", "in "))):
        return None
    for form in FRAME_FORMS:
        if found := form.match(line):
            path = re.sub(r"\\+", "/", found["path"]) or "a notebook cell"
            number = int(found["line"]) if found["line"] else None
            return Frame(path, found["function"] or "", number), line[found.end() :]
    return None
