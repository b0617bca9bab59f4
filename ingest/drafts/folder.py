"""The folder that `kb ingest` writes to: drafts, and hidden beside them the threads they came from.

Keeping the threads lets parts that arrive apart be joined, a fetch resume, and the backlog count
across runs.
"""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from ingest.threads.addresses import former_key_of, key_of
from ingest.threads.model import Thread, cleaned, digest, merge
from kb.errors import InputError
from kb.files import write_atomically
from kb.terminal import tell

Status = Literal["new", "updated", "unchanged", "edited"]
THREAD = TypeAdapter(Thread)
STAMP = re.compile(r"# Written by kb ingest \((\w+)\)\..*\n")
LEFTOVER = re.compile(r"\..+\.[0-9a-f]{8}\.partial")  # of `write_atomically`, in a killed run
SLUG_CHARS = 60
TAG_CHARS = 10


def slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:SLUG_CHARS].strip("-") or "thread"


def stamped(draft: str) -> str:
    """A draft carries the hash of its own text, which any edit breaks."""
    checksum = hashlib.sha256(draft.encode()).hexdigest()[:12]
    stamp = f"# Written by kb ingest ({checksum}). Once edited, it is never written again.\n"
    return draft.replace("\n", f"\n{stamp}", 1)


def is_untouched(content: bytes) -> bool:
    draft, stamps = STAMP.subn("", content.decode(errors="replace"), count=1)
    return bool(stamps) and stamped(draft).encode() == content


def files_ending(folder: Path, suffix: str) -> Iterator[Path]:
    """Unlike `glob`, this never holds the whole list, which a dump makes very long."""
    with os.scandir(folder) as items:
        yield from (folder / item.name for item in items if item.name.endswith(suffix))


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)


class DraftFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.threads = path / ".threads"
        # A name ends in a tag for the thread, which finds the draft even after the title changes.
        self.names = {draft.stem[-TAG_CHARS:]: draft.name for draft in files_ending(path, ".md")}

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["DraftFolder"]:
        lock = FileLock(path / ".threads" / "lock")
        try:
            (path / ".threads").mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0)
        except Timeout:
            tell(f"waiting for another run that is writing to {path}")
            lock.acquire()
        except OSError as error:
            raise InputError(f"can't write to {path}: {error.strerror}") from error
        try:
            for folder in (path, path / ".threads"):
                for leftover in files_ending(folder, ".partial"):
                    if LEFTOVER.fullmatch(leftover.name):
                        leftover.unlink()
            yield cls(path)
        finally:
            lock.release()

    def file_of(self, key: str) -> Path:
        return self.threads / f"{digest(key)}.json"

    def read(self, file: Path) -> Thread | None:
        try:
            return THREAD.validate_json(file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None  # it is then read or fetched again

    def stored(self, key: str) -> Thread | None:
        return self.read(self.file_of(key))

    def all_stored(self) -> Iterator[Thread]:
        return filter(None, map(self.read, files_ending(self.threads, ".json")))

    def key_for(self, thread: Thread) -> str:
        """A thread that is here under its former key keeps it, and with it its draft."""
        former = self.stored(former_key_of(thread.url)) if thread.url else None
        if former and former.url and key_of(former.url) == thread.key:
            return former.key
        holder = self.stored(thread.key)
        if holder and holder.url and former_key_of(holder.url) == thread.key != key_of(holder.url):
            return f"{thread.key} again"  # another thread has this as its former key
        return thread.key

    def store(self, thread: Thread) -> str:
        """Returns the key that it is stored under."""
        thread = cleaned(thread)
        thread = replace(thread, key=self.key_for(thread))
        joined = merge(self.stored(thread.key) or thread, thread)
        write_if_changed(self.file_of(thread.key), THREAD.dump_json(joined, exclude_defaults=True))
        return thread.key

    def draft_of(self, key: str, title: str) -> Path:
        tag = digest(key)[:TAG_CHARS]
        return self.path / self.names.get(tag, f"{slug(title)}-{tag}.md")

    def write_draft(self, path: Path, draft: str) -> Status:
        new, old = stamped(draft).encode(), path.read_bytes() if path.exists() else None
        if old == new:
            return "unchanged"
        if old is not None and not is_untouched(old):
            return "edited"
        write_atomically(path, new)
        return "new" if old is None else "updated"
