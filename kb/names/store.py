"""The file that holds one library's history: a zip of small, sorted blocks of records.

A record maps facts to the releases in which they hold. A set of releases is an integer, with bit
0 for the oldest. `docs/names.md` lists the keys and the facts.
"""

import json
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from kb.errors import InputError

FORMAT = 1
ABOUT, RELEASES = "about.json", "releases.json"
MODEL_TYPES, KEYWORD_OWNERS = "!model_types", "!keyword "
Record = dict[str, int]


@dataclass(frozen=True)
class Release:
    version: str
    requires: list[str]  # as declared, without the extras
    python: str = ""
    yanked: bool = False


def runs(releases: int) -> Iterator[tuple[int, int]]:
    """The first and last position of each unbroken run of releases."""
    while releases:
        lowest = releases & -releases
        carried = releases + lowest
        yield lowest.bit_length() - 1, (carried & -carried).bit_length() - 2
        releases &= carried


def encode(record: Record, count: int) -> str:
    """`0-3,7-<tab>fact fact<tab>…`. A run with no end reaches the newest release."""
    groups: dict[int, list[str]] = {}
    for fact, releases in sorted(record.items()):
        groups.setdefault(releases, []).append(fact)
    return "\t".join(
        ",".join(f"{first}-{'' if last == count - 1 else last}" for first, last in runs(releases))
        + f"\t{' '.join(facts)}"
        for releases, facts in groups.items()
    )


def decode(text: str, count: int) -> Record:
    record: Record = {}
    parts = text.split("\t")
    for spans, facts in zip(parts[::2], parts[1::2], strict=True):
        ends = (span.split("-") for span in spans.split(","))
        releases = sum((2 << int(last or count - 1)) - (1 << int(first)) for first, last in ends)
        record.update(dict.fromkeys(facts.split(" "), releases))
    return record


class Store:
    """Reads a block when a record in it is first asked for."""

    def __init__(self, path: Path) -> None:
        self.package = path.stem
        try:
            self.archive = ZipFile(path)
            about: dict[str, Any] = json.loads(self.archive.read(ABOUT))
        except (OSError, BadZipFile, KeyError, ValueError) as error:
            raise InputError(f"{path} is damaged: run `kb names --rebuild`") from error
        if about.get("format") != FORMAT:
            raise InputError(f"{path} is not in format {FORMAT}: run `kb names --rebuild`")
        self.library: str = about["library"]
        self.versions: list[str] = about["versions"]
        self.first_keys: list[str] = about["first_keys"]
        self.everything = (1 << len(self.versions)) - 1
        self.blocks: dict[int, str] = {}
        self.decoded: dict[str, Record] = {}

    @cached_property
    def releases(self) -> list[Release]:
        return [Release(**fields) for fields in json.loads(self.archive.read(RELEASES))]

    def block(self, number: int) -> str:
        if number not in self.blocks:
            self.blocks[number] = "\n" + self.archive.read(str(number)).decode()
        return self.blocks[number]

    def lines(self, prefix: str) -> Iterator[list[str]]:
        """Each key that starts with `prefix`, with its record still encoded."""
        first = max(0, bisect_right(self.first_keys, prefix) - 1)
        for number in range(first, bisect_right(self.first_keys, prefix + "\U0010ffff")):
            text, end = self.block(number), 0
            while 0 <= (start := text.find("\n" + prefix, end)) < len(text) - 1:
                end = text.index("\n", start + 1)
                yield text[start + 1 : end].split("\t", 1)

    def scan(self, prefix: str) -> Iterator[tuple[str, Record]]:
        return ((key, decode(facts, len(self.versions))) for key, facts in self.lines(prefix))

    def record(self, key: str) -> Record:
        """Only keys that exist are cached: any other may be a name from someone's paste."""
        if key not in self.decoded:
            for _, record in self.scan(key + "\t"):
                return self.decoded.setdefault(key, record)
        return self.decoded.get(key, {})
