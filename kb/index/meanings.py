"""Search by meaning: the entries' vectors in FAISS."""

import sys
from typing import Any

import numpy as np

from kb.index.catalogue import Catalogue
from kb.index.encoders import Encoder, Vectors
from kb.index.progress import Progress
from kb.index.vectors import Stored, embed, vectors_for

__all__ = ["Meanings", "Stored", "embed"]

TEXTS_PER_ENTRY = 6
EXACT_UP_TO = 20_000  # vectors; beyond it, only the nearest clusters are searched
CLUSTERS, SEARCHED_CLUSTERS = 256, 12


class DotProducts:
    """Stands in for a flat FAISS index where FAISS can't be loaded."""

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def search(self, queries: Vectors, count: int) -> tuple[Any, Any]:
        scores = queries @ self.vectors.T
        best = np.argsort(-scores, axis=1)[:, :count]
        return np.take_along_axis(scores, best, axis=1), best


def neighbour_index(vectors: Vectors) -> Any:
    if sys.platform == "darwin" and "torch" in sys.modules:
        return DotProducts(vectors)  # there, each brings its own OpenMP, and the two crash
    import faiss

    if len(vectors) <= EXACT_UP_TO:
        index: Any = faiss.IndexFlatIP(vectors.shape[1])
    else:
        index = faiss.index_factory(
            vectors.shape[1], f"IVF{CLUSTERS},Flat", faiss.METRIC_INNER_PRODUCT
        )
        index.train(vectors[:: len(vectors) // EXACT_UP_TO])
        index.nprobe = SEARCHED_CLUSTERS
    index.add(vectors)
    return index


class Meanings:
    def __init__(self, encoder: Encoder, stored: Stored) -> None:
        self.encoder = encoder
        self.index = neighbour_index(stored.vectors)
        self.owners = stored.owners
        first_of_each_card = np.flatnonzero(np.diff(stored.owners, prepend=-1))
        sums = np.add.reduceat(stored.vectors, first_of_each_card)
        self.centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)

    @classmethod
    def from_catalogue(
        cls,
        catalogue: Catalogue,
        encoder: Encoder,
        rebuild: bool = False,
        progress: Progress | None = None,
    ) -> "Meanings":
        return cls(encoder, vectors_for(catalogue, encoder, rebuild, progress or Progress()))

    def search(self, text: str, count: int) -> dict[int, float]:
        """Card numbers, best first, each with a cosine.

        It is the mean of those to the card's nearest text and to the centre of all its texts, so
        that one sentence which happens to sound alike does not decide.
        """
        query = self.encoder.encode([text])
        cosines, positions = self.index.search(query, count * TEXTS_PER_ENTRY)
        nearest: dict[int, float] = {}
        for cosine, position in zip(cosines[0], positions[0], strict=True):
            if position >= 0:  # FAISS pads with -1
                nearest.setdefault(self.owners[position], float(cosine))
        means = {
            n: (cosine + float(self.centres[n] @ query[0])) / 2 for n, cosine in nearest.items()
        }
        return dict(sorted(means.items(), key=lambda item: -item[1])[:count])
