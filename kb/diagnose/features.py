"""Describe each candidate by named features, for the ranker's weights to add up."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from kb.card import Card, Result
from kb.conditions import Standing, stand
from kb.conditions.scope import Scope
from kb.conditions.values import SHOWN_CHARS
from kb.diagnose.applies import applies
from kb.diagnose.clues import Clue, Clues
from kb.diagnose.context import has_sign_of_field, is_from_another_field
from kb.diagnose.exact import fixed_chars
from kb.diagnose.hit import Hit
from kb.evidence import Evidence, first_paragraph
from kb.index.catalogue import Catalogue
from kb.index.texts import whole_text
from kb.libraries import libraries
from kb.paste.model import Frame, Paste
from kb.paste.owners import owner, trail
from kb.signals import is_a
from kb.template import split_exception
from kb.words import holds_phrase, terms

Features = dict[str, float]
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
NAME = re.compile(r"[A-Za-z_][\w.]{2,60}")
SHORT_TEMPLATE_CHARS = 25
EVERYWHERE = ("python", "torch", "numpy")
TELLING_WHEN_IN_DOUBT = (
    *("when_true", "when_false", "when_unknown", "rare_without_sign", "general"),
    *("same_raiser", "other_raiser", "names_not_in_entry", "library_absent", "line_in_entry"),
)
FEW_WORDS = 1.0  # in rarity: a line of one or two words can't agree fully


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    result: Result
    features: Features


@lru_cache(maxsize=8192)
def is_generic(template: str) -> bool:
    return is_a("generic", template)


@lru_cache(maxsize=2048)
def split_terms(stored_text: str) -> frozenset[str]:
    return frozenset(terms(f"{stored_text} {CAMEL_CASE.sub(' ', stored_text)}"))


def told_by(card: Card) -> str:
    return f"{whole_text(card)}\n{card.check or ''}\n{card.diff or ''}"


def scope_of(hit: Hit, evidence: Evidence) -> Scope:
    if hit.passage.role == "decisive":
        return Scope(evidence, evidence.message, hit.values)
    if hit.passage.role in ("related", "other"):
        return Scope(evidence, first_paragraph(hit.passage.text), hit.values)
    # A few retyped words are not the message, so what they lack may still be in it.
    is_quoted = hit.stage in ("exact", "near")
    return Scope(evidence, hit.line or "" if is_quoted else "", hit.values)


class Describer:
    """Features of the candidates for one paste."""

    def __init__(self, paste: Paste, catalogue: Catalogue) -> None:
        self.paste = paste
        self.catalogue = catalogue
        self.evidence = Evidence.from_paste(paste)
        self.trail = trail(paste.frames)
        self.packages = {frame.package for frame in paste.frames if frame.package}

    def rarities(self, text: str) -> dict[str, float]:
        return self.catalogue.rarities(set(terms(CAMEL_CASE.sub(" ", text))))

    @cached_property
    def told(self) -> dict[str, dict[str, float]]:
        own = self.evidence.own_frame
        texts = {"line": own.code if own else "", "words": self.evidence.words[:2_000]}
        texts["calls"] = " ".join(f"{frame.function} {frame.code}" for frame in self.own_frames)
        return {channel: self.rarities(text) for channel, text in texts.items()}

    @cached_property
    def own_frames(self) -> list[Frame]:
        return [frame for frame in self.paste.frames[-30:] if owner(frame) is None]

    @cached_property
    def setting(self) -> Features:
        """Signs of whether the paste is from this field at all."""
        has_sign = has_sign_of_field(self.paste.text)
        return {
            "another_field": is_from_another_field(self.paste),
            "other_packages": bool(self.packages) and not has_sign,
            "only_own_frames": bool(self.paste.frames) and not self.packages and not has_sign,
            "no_sign_of_field": not has_sign,
        }

    def of_match(self, hit: Hit) -> Features:
        expected, raised = (split_exception(m or "")[0] for m in (hit.template, self.paste.error))
        is_raised = bool(self.evidence.message)
        return {
            hit.stage: 1,
            f"{hit.stage}_shortfall": 1 - hit.fit,
            f"in_{hit.passage.role}_text": is_raised and hit.passage.role != "decisive",
            "short_template": hit.stage == "exact"
            and fixed_chars(hit.template) < SHORT_TEMPLATE_CHARS,
            "other_exception": bool(expected and raised and expected != raised),
            **hit.measures,
        }

    def of_clues(self, clues: list[Clue], sharers: Counter[Clue]) -> Features:
        worth: Features = {}
        for clue in clues:
            name = f"clue_in_{clue.channel}"
            worth[name] = max(worth.get(name, 0), 1 / sharers[clue])
        return worth | {"further_clues": min(max(len(clues) - 1, 0), 3) / 3}

    def of_likeness(self, hit: Hit) -> Features:
        """How the paste compares with the entry's own text and recorded runs."""
        card, known = hit.card, split_terms(told_by(hit.card))
        found: Features = {}
        for channel, rarities in self.told.items():
            shared = sum(rarity for term, rarity in rarities.items() if term in known)
            found[f"{channel}_in_entry"] = shared / (sum(rarities.values()) + FEW_WORDS)
        if self.paste.frames and card.trails:
            ours = set(self.trail)
            found["same_raiser"] = any(calls[-1:] == self.trail[-1:] != [] for calls in card.trails)
            found["other_raiser"] = all(calls[-1:] != self.trail[-1:] for calls in card.trails)
            shares = (len(ours & {*t}) / len(ours | {*t}) for t in card.trails if t)
            found["same_calls"] = max(shares, default=0)
        names = [value for value in hit.values.values() if NAME.fullmatch(value)]
        if names and not card.general:
            shown = [holds_phrase(told_by(card), name) for name in names]
            found |= {"names_in_entry": all(shown), "names_not_in_entry": not any(shown)}
        needed = [
            libraries()[n].package
            for n in card.libraries
            if n in libraries() and n not in EVERYWHERE
        ]
        if needed and self.paste.frames:
            found["library_absent"] = not any(name in self.paste.text for name in needed)
        return found

    def describe(self, hit: Hit, standing: Standing, clues: Features, result: Result) -> Features:
        card = hit.card
        has_clue = any(
            v for name, v in clues.items() if name.startswith("clue") and "broad" not in name
        )
        # Its author had no conditions to write, and meant one clue to settle the matter.
        by_clue = card.private and not card.when and has_clue
        is_confirmed = bool(standing.when) or by_clue
        found = {
            "bias": 1,
            **self.of_match(hit),
            **clues,
            **({} if card.private else self.of_likeness(hit)),
            "when_true": is_confirmed,
            "when_true_again": standing.held > 1,
            "when_false": standing.when is False,
            "when_unknown": bool(card.when) and standing.when is None,
            "usual": card.frequency == "usual",
            "rare_without_sign": card.frequency == "rare" and not (has_clue or is_confirmed),
            "general": card.general,
            "harmless": card.harmless,
            "unaffected": result.applies == "unaffected",
            "another_field": self.setting["another_field"] and not has_sign_of_field(hit.template),
        }
        if is_generic(hit.template) or hit.stage != "exact":
            # Any program can raise Python's own messages, so those need more than the message.
            kind = "generic" if hit.stage == "exact" else "inexact"
            shared = {name: found.get(name, 0) for name in TELLING_WHEN_IN_DOUBT}
            is_open = hit.stage == "exact" and not has_sign_of_field(hit.template)
            shared |= {"is": 1, "clue": has_clue} | (
                self.setting if is_open or kind == "inexact" else {}
            )
            found |= {f"{kind}_{name}": value for name, value in shared.items()}
        return {name: float(value) for name, value in found.items() if value}

    def candidates(self, hits: Iterable[Hit]) -> list[Candidate]:
        """Each entry once, and none that the evidence rules out."""
        firsts: dict[str, Hit] = {}
        for hit in hits:
            firsts.setdefault(hit.card.id, hit)
        stood = [(hit, stand(hit.card, scope_of(hit, self.evidence))) for hit in firsts.values()]
        stood = [(hit, standing) for hit, standing in stood if not standing.ruled_out]
        clues = Clues(self.evidence, {hit.template for hit, _ in stood})
        held = [clues.of(hit.card) for hit, _ in stood]
        sharers = Counter(clue for found in held for clue in found)
        candidates = []
        for (hit, standing), found in zip(stood, held, strict=True):
            result = Result(
                hit.card,
                applies(hit.card, self.paste.versions),
                [hit.why, *standing.reasons, *(f"{c.kind} {c.text}" for c in found)],
                {name: value for name, value in hit.values.items() if len(value) <= SHOWN_CHARS},
                stage=hit.stage,
                findings=[standing.finding] if standing.finding else [],
            )
            features = self.describe(hit, standing, self.of_clues(found, sharers), result)
            candidates.append(Candidate(hit, result, features))
        return candidates
