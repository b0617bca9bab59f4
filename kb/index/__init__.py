"""The index: a cache of parsed entries, their words and their vectors."""

import atexit
import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING

from kb.index.catalogue import Catalogue
from kb.index.progress import Progress, Stopped
from kb.terminal import tell

if TYPE_CHECKING:
    from kb.index.encoders import Encoder
    from kb.index.keywords import Keywords
    from kb.index.meanings import Meanings

LOADING_SECONDS = 8  # how long descriptions wait for a model whose vectors are already stored
NO_MODEL = (
    "The search model is not available ({}), so only messages and keywords were compared. "
    "With a network, `kb index` fetches it."
)
STILL_INDEXING = (
    "Descriptions are still being indexed ({:.0%} done), so only messages and keywords were "
    "compared. Ask again in a minute."
)


class Index:
    """NumPy and the model are slow to load, so each part is loaded when it is first used."""

    def __init__(self, catalogue: Catalogue, model: str | None = None) -> None:
        self.catalogue = catalogue
        self.model = model
        self.model_trouble: str | None = None  # why search is going on without the model
        self.loading = threading.Lock()
        self.loaded: Meanings | None = None
        self.progress = Progress()
        self.background: threading.Thread | None = None
        self.waited_until = 0.0

    @cached_property
    def keywords(self) -> "Keywords":
        from kb.index.keywords import Keywords

        return Keywords(self.catalogue)

    @property
    def meanings(self) -> "Meanings | None":
        if self.background:
            while self.progress.share is None and time.monotonic() < self.waited_until:
                if not self.background.is_alive():
                    break
                self.background.join(0.05)
            return self.loaded
        with self.loading:
            if self.loaded is None and self.model_trouble is None:
                self.load_meanings(patient=False)
            return self.loaded

    @property
    def why_no_meanings(self) -> str:
        if self.model_trouble:
            return NO_MODEL.format(self.model_trouble)
        return STILL_INDEXING.format(self.progress.share or 0) if self.background else ""

    def load_meanings(
        self, rebuild: bool = False, patient: bool = True, encoder: "Encoder | None" = None
    ) -> None:
        """`patient` says whether to wait long for a Hub that does not answer."""
        from kb.index.encoders import ModelUnavailable, load_encoder
        from kb.index.meanings import Meanings

        if not self.catalogue.fact("owners"):
            return  # no entries
        try:
            encoder = encoder or load_encoder(self.model, patient)
        except ModelUnavailable as error:
            self.model_trouble = str(error)
            return
        self.loaded = Meanings.from_catalogue(self.catalogue, encoder, rebuild, self.progress)

    def load_in_background(self) -> None:
        """For servers. Until it is done, searches go on without meanings, and say so."""
        from kb.index.encoders import load_encoder

        encoder = load_encoder(self.model) if self.model else None  # a wrong name is refused now

        def load() -> None:
            try:
                self.load_meanings(encoder=encoder)
            except Stopped:
                return
            if self.model_trouble:
                tell(f"warning: {self.why_no_meanings}")

        self.waited_until = time.monotonic() + LOADING_SECONDS
        self.background = threading.Thread(target=load, daemon=True)
        self.background.start()
        atexit.register(self.stop_loading)

    def stop_loading(self) -> None:
        """Lets the batch in hand end, and saves the work so far."""
        self.progress.should_stop = True
        if self.background:
            self.background.join(LOADING_SECONDS if self.progress.share is not None else 1)
