"""Find an entry's `clues`, each in the channel where it turns up."""

import re
from dataclasses import dataclass
from functools import cached_property

from kb.card import Card
from kb.evidence import Evidence
from kb.template import PLACEHOLDER
from kb.words import flat, holds_phrase

CODE_MARKS = re.compile(r"^[.-]|[(\[\]]")  # `.view(` is not the word "view"
BROAD_PLATFORMS = {"linux", "cuda", "notebook"}
PLACES = {
    "message": "the message",
    "code": "your code",
    "words": "your words",
    "library": "the traceback",
    "frames": "the traceback",
}


@dataclass(frozen=True)
class Clue:
    text: str
    channel: str  # "words", "code", "message", "library", "frames", "platform" or "broad_platform"

    def __str__(self) -> str:
        if self.channel in PLACES:
            return f"`{self.text}` in {PLACES[self.channel]}"
        return f"you are on {self.text}"


class Clues:
    def __init__(self, evidence: Evidence, templates: set[str]) -> None:
        self.evidence = evidence
        self.templates = [PLACEHOLDER.sub("\0", template).lower() for template in templates]
        self.texts = {
            "message": evidence.message,
            "code": evidence.code,
            "words": evidence.words,
            "library": f"{evidence.library_code}\n{evidence.output}",
        }

    @cached_property
    def flattened(self) -> dict[str, str]:
        return {channel: flat(text) for channel, text in self.texts.items()}

    @cached_property
    def frames(self) -> str:
        return "\n".join(f"{frame.path} {frame.function}" for frame in self.evidence.frames)

    def channel_of(self, word: str) -> str | None:
        """A word that is in the message of every rival says nothing about the cause."""
        if CODE_MARKS.search(word) or not flat(word).strip():
            code = word.lower().replace('"', "'")
            is_telling = any(code not in template for template in self.templates)
            found = (c for c, text in self.texts.items() if code in text.lower().replace('"', "'"))
        else:
            is_telling = any(flat(word) not in flat(template) for template in self.templates)
            found = (channel for channel, text in self.flattened.items() if flat(word) in text)
        if not is_telling:
            return None
        # In a path it must stand as written: `torch.tensor` is not `torch/_tensor.py`.
        return next(
            found, "library" if holds_phrase(self.frames, word.strip("*") or "\0") else None
        )

    def of(self, card: Card) -> list[Clue]:
        frames = [f for f in card.clues.get("frames", []) if f.lower() in self.frames.lower()]
        found = [Clue(frame, "frames") for frame in frames]
        for platform in self.evidence.platforms.intersection(card.clues.get("platforms", [])):
            channel = "broad_platform" if platform in BROAD_PLATFORMS else "platform"
            found.append(Clue(platform, channel))
        words = {flat(word): word for word in card.clues.get("words", [])}.values()
        return found + [Clue(w, place) for w in words if (place := self.channel_of(w))]
