"""Features from comparing the evidence with an entry's own text and recorded runs.

They need no work from the entry's author.
"""

import re
from functools import cached_property, lru_cache

from kb.card import Card
from kb.diagnose.hit import Features, Hit
from kb.evidence import Evidence
from kb.index.catalogue import Catalogue
from kb.index.texts import whole_text
from kb.libraries import libraries
from kb.paste.owners import owner, trail
from kb.words import holds_phrase, terms

CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
NAME = re.compile(r"[A-Za-z_][\w.]{2,60}")
EVERYWHERE = ("python", "torch", "numpy")
FEW_WORDS = 1.0  # in rarity: a line of one or two words can't agree fully
LAST_FRAMES, FIRST_CHARS = 30, 2_000


def told_by(card: Card) -> str:
    return f"{whole_text(card)}\n{card.check or ''}\n{card.diff or ''}"


@lru_cache(maxsize=2048)
def split_terms(stored_text: str) -> frozenset[str]:
    return frozenset(terms(f"{stored_text} {CAMEL_CASE.sub(' ', stored_text)}"))


class Likeness:
    def __init__(self, evidence: Evidence, text: str, catalogue: Catalogue) -> None:
        self.evidence = evidence
        self.text = text
        self.catalogue = catalogue
        self.trail = trail(evidence.frames)

    @cached_property
    def rarities(self) -> dict[str, dict[str, float]]:
        own = (frame for frame in self.evidence.frames[-LAST_FRAMES:] if owner(frame) is None)
        calls = " ".join(f"{frame.function} {frame.statement}" for frame in own)
        return {
            channel: self.catalogue.rarities(set(terms(CAMEL_CASE.sub(" ", text))))
            for channel, text in (("calls", calls), ("words", self.evidence.words[:FIRST_CHARS]))
        }

    def of_text(self, hit: Hit) -> Features:
        told, found = told_by(hit.card), {}
        for channel, rarities in self.rarities.items():
            shared = sum(rarity for term, rarity in rarities.items() if term in split_terms(told))
            found[f"{channel}_in_entry"] = shared / (sum(rarities.values()) + FEW_WORDS)
        shown = [
            holds_phrase(told, value) for value in hit.values.values() if NAME.fullmatch(value)
        ]
        if shown and not hit.card.general:
            found |= {"names_in_entry": all(shown), "names_not_in_entry": not any(shown)}
        return found

    def of_frames(self, card: Card) -> Features:
        listed = (libraries().get(name) for name in card.libraries if name not in EVERYWHERE)
        packages = [library.package for library in listed if library]
        ours = set(self.trail)
        shares = (len(ours & {*calls}) / len(ours | {*calls}) for calls in card.trails if calls)
        raisers = [calls[-1:] for calls in card.trails]
        return {
            "library_absent": bool(packages) and not any(name in self.text for name in packages),
            "same_calls": max(shares, default=0),
            "other_raiser": bool(raisers) and self.trail[-1:] not in raisers,
        }

    def of(self, hit: Hit) -> Features:
        return self.of_text(hit) | (self.of_frames(hit.card) if self.evidence.frames else {})
