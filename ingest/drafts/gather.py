"""Read files, folders and URLs into the draft folder. One bad source never stops the others."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ingest.drafts.folder import DraftFolder
from ingest.threads.addresses import key_of
from ingest.threads.detect import read_file
from ingest.threads.fetch.client import Client, tokens_from_environment
from ingest.threads.fetch.listing import Fetched, Scope
from ingest.threads.fetch.route import fetch
from ingest.threads.fetch.web import without_login
from ingest.threads.model import Hints, Post, Thread, digest
from kb.errors import InputError
from kb.scrub import PASSWORD_IN_URL, TOKEN
from kb.terminal import tell

ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e|sources)(\.md|\.txt)?", re.IGNORECASE)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def files_in(folder: Path, out: Path) -> Iterator[Path]:
    """Leaves out hidden files, the output, and the `_files` that a browser saves beside a page."""
    for parent, folders, names in os.walk(folder, onerror=lambda error: tell(f"skipped: {error}")):
        wanted = (name for name in folders if not name.startswith("."))
        wanted = (name for name in wanted if not name.endswith("_files"))
        folders[:] = sorted(
            name for name in wanted if Path(parent, name).resolve() != out.resolve()
        )
        for name in sorted(names):
            path = Path(parent, name)
            if not name.startswith(".") and not ABOUT_THE_FOLDER.fullmatch(name) and path.is_file():
                yield path


def expand(sources: list[str], out: Path) -> list[str | Path]:
    """URLs stay strings."""
    found: list[str | Path] = []
    for source in sources:
        if is_url(source):
            found.append(source)
        elif not os.path.isdir(source):
            found.append(Path(source))
        elif Path(source).resolve() == out.resolve():
            raise InputError(f"{source} is also the folder for drafts: give another with --out")
        else:
            found += files_in(Path(source), out)
    if not found:
        raise InputError(f"there are no files in {', '.join(sources)}")
    return found


def are_different(one: Post, other: Post) -> bool:
    """Two formats give one post's text differently, so its author is the better sign."""
    if one.author or other.author:
        return bool(one.author and other.author) and one.author != other.author
    return digest(one.text) != digest(other.text)


@dataclass
class Gatherer:
    folder: DraftFolder
    hints: Hints
    scope: Scope
    keys: dict[str, None] = field(default_factory=dict)  # the threads of this run, in order
    failures: int = 0
    question_at_url: Post | None = None  # of the first file that took its address from --url

    @cached_property
    def client(self) -> Client:
        return Client(tokens_from_environment())

    def alone_at_url(self, thread: Thread, source: Path) -> Thread | InputError:
        """Files with one address are joined, so a second question would replace the first."""
        url, question = self.hints.thread_url, thread.question
        if url and question and thread.key == key_of(url):
            self.question_at_url = self.question_at_url or question
            if are_different(self.question_at_url, question):
                return InputError(
                    f"{source}: another file with another question is already at {url}: "
                    "give --url only the site, or ingest each file with its own address"
                )
        return thread

    def threads_of(self, source: str | Path) -> Fetched:
        try:
            if isinstance(source, Path):
                for thread in read_file(source, self.hints):
                    yield self.alone_at_url(thread, source)
            else:
                yield from fetch(source, self.client, self.scope, self.hints)
        except InputError as error:
            yield error

    def add(self, source: str | Path) -> None:
        found = None
        for found in self.threads_of(source):
            if isinstance(found, InputError):
                tell(f"error: {PASSWORD_IN_URL.sub(TOKEN, str(found))}")
                self.failures += 1
            else:
                self.keys[self.folder.store(found)] = None
        if found is None:
            name = without_login(source) if isinstance(source, str) else source
            tell(f"{name}: no threads in it{' with those tags' if self.hints.tags else ''}")
