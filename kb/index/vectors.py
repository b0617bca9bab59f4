"""The entries' vectors, cached by the text that they came from. No finished work is lost."""

import contextlib
import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kb.index.catalogue import Catalogue, digest
from kb.index.encoders import Encoder, Vectors
from kb.index.progress import Progress, Stopped
from kb.index.sealed import read_sealed, write_sealed
from kb.index.texts import embedded_texts
from kb.places import cache_folder
from kb.terminal import tell

BATCH = 32
SAVED_EVERY = 8.0  # seconds
UNFINISHED = ""  # in place of the hash of the entries


@dataclass(frozen=True)
class Stored:
    model: str
    entries: str  # a hash of all the texts
    keys: list[str]  # a hash of each text
    owners: list[int]  # each text's card
    vectors: Vectors

    @classmethod
    def from_file(cls, path: Path) -> "Stored | None":
        content = read_sealed(path)
        if content is None:
            return None
        start = 8 + int.from_bytes(content[:8])
        fields = json.loads(bytes(content[8:start]))
        vectors = np.frombuffer(content[start:], dtype=np.float32)
        return cls(**fields, vectors=vectors.reshape(len(fields["keys"]), -1))

    def to_bytes(self) -> bytes:
        head = json.dumps({name: v for name, v in vars(self).items() if name != "vectors"}).encode()
        return len(head).to_bytes(8) + head + self.vectors.tobytes()


def best_stored(path: Path, encoder: Encoder) -> Stored | None:
    """Or else that of another set of folders, which shares most of its texts with this one."""
    others = path.parent.glob(f"vectors-{digest(encoder.name)}-*.bin")
    paths = [path, *sorted(others, key=lambda other: -other.stat().st_size)]
    found = filter(None, map(Stored.from_file, paths))
    return next((stored for stored in found if stored.model == encoder.name), None)


def embed(
    catalogue: Catalogue,
    encoder: Encoder,
    old: Stored | None,
    path: Path | None = None,
    progress: Progress | None = None,
) -> Stored:
    """Only texts that `old` lacks are embedded. Unfinished work is saved at `path`."""
    progress = progress or Progress()
    owned = [(n, text) for n, card in enumerate(catalogue.cards()) for text in embedded_texts(card)]
    keys = [digest(text) for _, text in owned]
    known = dict(zip(old.keys, old.vectors, strict=True)) if old else {}
    new = {text for (_, text), key in zip(owned, keys, strict=True) if key not in known}
    by_length = sorted(new, key=lambda text: (len(text), text))  # so that batches need no padding

    def save_so_far() -> None:
        if known and path:
            vectors = np.stack([*known.values()])
            write_sealed(path, Stored(encoder.name, UNFINISHED, [*known], [], vectors).to_bytes())

    if len(new) > BATCH:
        tell(f"indexing {len(new)} new texts, which only descriptions need")
    done, total, saved_at = 0, sum(map(len, new)), time.monotonic()
    try:
        for start in range(0, len(by_length), BATCH):
            batch = by_length[start : start + BATCH]
            known.update(zip(map(digest, batch), encoder.encode(batch), strict=True))
            done += sum(map(len, batch))
            progress.reach(done / total)
            if time.monotonic() - saved_at > SAVED_EVERY:
                save_so_far()
                tell(f"indexing: {progress.share:.0%}")
                saved_at = time.monotonic()
    except (KeyboardInterrupt, Stopped):
        save_so_far()
        raise
    vectors = np.stack([known[key] for key in keys])
    if len(new) > BATCH:
        tell("indexing: done")
    return Stored(encoder.name, catalogue.fact("embedded"), keys, [n for n, _ in owned], vectors)


@contextlib.contextmanager
def indexing_lock(progress: Progress) -> Iterator[None]:
    """A second process waits for the first one's vectors, and does not halve its speed."""
    from filelock import FileLock, Timeout

    path = cache_folder() / "indexing.lock"
    lock, has_waited = FileLock(path, timeout=0.5), False
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            if not has_waited:
                tell("waiting for another kb process, which is indexing")
            has_waited = True
            progress.reach(0)
        except OSError:
            break  # the cache can't be written, which saving will report
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            path.unlink()
        lock.release()


def vectors_for(
    catalogue: Catalogue, encoder: Encoder, rebuild: bool, progress: Progress
) -> Stored:
    path = cache_folder() / f"vectors-{digest(encoder.name)}-{catalogue.name}.bin"
    wanted = catalogue.fact("embedded")
    if not rebuild and (stored := best_stored(path, encoder)) and stored.entries == wanted:
        return stored
    progress.reach(0)
    with indexing_lock(progress):
        stored = None if rebuild else best_stored(path, encoder)
        if stored is None or stored.entries != wanted:
            stored = embed(catalogue, encoder, stored, path, progress)
            write_sealed(path, stored.to_bytes())
        return stored
