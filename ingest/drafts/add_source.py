"""Add a thread's link to an entry's `sources`, leaving the rest of the file as it is."""

import json
import re
from pathlib import Path

from ingest.threads.addresses import key_of
from kb.entry.parse import FRONT_MATTER, parse_entry
from kb.files import read_text, write_atomically

SOURCES = re.compile(r"^sources:.*\n(?:[ \t-].*\n)*", re.MULTILINE)


def add_source(path: Path, url: str) -> bool:
    """Returns False if the entry already links to that thread."""
    text = read_text(path)
    sources = parse_entry(text, path).header.sources
    if key_of(url) in map(key_of, sources):
        return False
    links = (json.dumps(link) if link.endswith(":") else link for link in [*sources, url])
    block = "sources:\n" + "".join(f"  - {link}\n" for link in links)
    front = FRONT_MATTER.match(text)
    assert front  # it parsed
    old = SOURCES.search(text, 0, front.end(1))
    start, end = old.span() if old else (front.end(1), front.end(1))
    text = text[:start] + block + text[end:]
    parse_entry(text, path)
    write_atomically(path, text)
    return True
