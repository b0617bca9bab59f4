"""How far the embedding of the entries has come, for other threads to see and to stop."""

from dataclasses import dataclass


class Stopped(Exception):
    """The process is ending."""


@dataclass
class Progress:
    share: float | None = None  # None until it is known that there is anything to embed
    should_stop: bool = False

    def reach(self, share: float) -> None:
        if self.should_stop:
            raise Stopped
        self.share = share
