"""Describe each candidate by named features, for the ranker's weights to add up."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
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
from kb.paste.model import Paste
from kb.paste.owners import owner, trail
from kb.signals import is_a
from kb.template import PLACEHOLDER, split_exception
from kb.words import holds_phrase, terms, whole_words

Features = dict[str, float]
CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
NAME = re.compile(r"[A-Za-z_][\w.]{2,60}")
TELLING_NAME = re.compile(
    r"(?!NoneType)\b(?:[a-z0-9]+[_.]+[a-z]|_?[A-Z][a-z]+[A-Z])[\w.]*|(?:named|import name) '\w+'"
)
SHORT_TEMPLATE_CHARS = 25
EVERYWHERE = ("python", "torch", "numpy")
TELLING_WHEN_IN_DOUBT = (
    *("is", "clue", "when_true", "when_false", "when_unknown", "rare_without_sign", "general"),
    *("other_raiser", "names_not_in_entry", "library_absent"),
)
FEW_WORDS = 1.0  # in rarity: a line of one or two words can't agree fully


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    result: Result
    features: Features

    @property
    def wants_a_sign(self) -> bool:
        """Its author says that the message alone does not point to it, and nothing else does."""
        has_clue = any(name.startswith("clue") and "broad" not in name for name in self.features)
        is_unconfirmed = "when_unknown" in self.features and not has_clue
        return is_unconfirmed or not {"when_false", "rare_without_sign"}.isdisjoint(self.features)


@lru_cache(maxsize=8192)
def is_generic(template: str) -> bool:
    is_a_sentence = template.startswith("AssertionError") and len(whole_words(template)) > 4
    return is_a("generic", template) and not is_a_sentence


@lru_cache(maxsize=2048)
def split_terms(stored_text: str) -> frozenset[str]:
    return frozenset(terms(f"{stored_text} {CAMEL_CASE.sub(' ', stored_text)}"))


def is_of_field(card: Card) -> bool:
    return any(name in libraries() and libraries()[name].field for name in card.libraries)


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
        self.ruled_out: set[str] = set()  # a later stage must not bring them back
        self.trail = trail(paste.frames)
        self.packages = {frame.package for frame in paste.frames if frame.package}

    def rarities(self, text: str) -> dict[str, float]:
        return self.catalogue.rarities(set(terms(CAMEL_CASE.sub(" ", text))))

    @cached_property
    def told(self) -> dict[str, dict[str, float]]:
        own = (frame for frame in self.paste.frames[-30:] if owner(frame) is None)
        calls = " ".join(f"{frame.function} {frame.statement}" for frame in own)
        return {"calls": self.rarities(calls), "words": self.rarities(self.evidence.words[:2_000])}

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

    @cached_property
    def is_plain_data_science(self) -> bool:
        """It failed in NumPy, pandas or the like, not over a name, with no sign of this field."""
        raiser = self.paste.frames[-1].package if self.paste.frames else None
        is_about_a_name = re.search("import|attribute", self.evidence.message, re.IGNORECASE)
        is_there = is_a("data_science", raiser or "") and not is_about_a_name
        return is_there and bool(self.setting["no_sign_of_field"])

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
        return worth

    def of_likeness(self, hit: Hit) -> Features:
        """How the paste compares with the entry's own text and recorded runs."""
        card, known = hit.card, split_terms(told_by(hit.card))
        found: Features = {}
        for channel, rarities in self.told.items():
            shared = sum(rarity for term, rarity in rarities.items() if term in known)
            found[f"{channel}_in_entry"] = shared / (sum(rarities.values()) + FEW_WORDS)
        if self.paste.frames and card.trails:
            ours = set(self.trail)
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

    def of_doubt(self, hit: Hit, found: Features) -> Features:
        """Any program can raise Python's own messages, so those need more than the message.

        So does a message that fits only in part. Each kind has weights of its own for the evidence.
        """
        is_private = hit.stage == "exact" and hit.card.private and not found["rare_without_sign"]
        if is_private or hit.stage == "fragment":
            return {}
        names_the_field = hit.stage == "exact" and has_sign_of_field(hit.template)
        setting = {} if names_the_field else self.setting
        # With no traceback, an unknown condition says only that there was nothing to go by.
        found = found | {"when_unknown": found["when_unknown"] and bool(self.paste.frames)}
        is_unconfirmed = found["when_unknown"] or found["when_false"]
        names = len(TELLING_NAME.findall(PLACEHOLDER.sub(" ", split_exception(hit.template)[1])))
        # Such as `No module named 'torch'`, or a keyword that only one library ever had.
        is_another_owner = found.get("names_not_in_entry") and not found["when_true"]
        is_ours = (names_the_field or (names and not is_unconfirmed)) and not is_another_owner
        has_doubts = found["when_false"] or found["rare_without_sign"] or hit.card.general
        if hit.stage == "exact" and (not is_generic(hit.template) or (is_ours and not has_doubts)):
            # Where its author knows of other causes, they are the likelier in another field's code.
            kind = "unconfirmed" if is_unconfirmed else "specific"
            return {f"{kind}_{name}": value for name, value in setting.items()}
        kind = {"exact": "generic", "meaning": "meaning"}.get(hit.stage, "inexact")
        telling = {name: found.get(name, 0) for name in TELLING_WHEN_IN_DOUBT} | setting
        telling["without_frames"] = kind == "generic" and not self.paste.frames
        telling["names_a_thing"] = kind == "generic" and bool(names or names_the_field)
        return {f"{kind}_{name}": value for name, value in telling.items()}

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
            **({} if card.private or hit.stage == "fragment" else self.of_likeness(hit)),
            "when_true": is_confirmed,
            "when_true_again": standing.held > 1 or (by_clue and len(result.why) > 2),
            "when_false": standing.when is False,
            # Without the message, there was nothing for its conditions to go by.
            "when_unknown": bool(card.when and hit.template) and standing.when is None,
            "usual": card.frequency == "usual",
            "rare_without_sign": card.frequency == "rare" and not (has_clue or is_confirmed),
            "general": card.general,
            "harmless": card.harmless,
            "unaffected": result.applies == "unaffected",
            "another_field_of_data": self.is_plain_data_science and is_of_field(card),
            "another_field": self.setting["another_field"] and not has_sign_of_field(hit.template),
        }
        found |= self.of_doubt(hit, found | {"is": 1, "clue": has_clue})
        return {name: float(value) for name, value in found.items() if value}

    def candidates(self, hits: Iterable[Hit]) -> list[Candidate]:
        """Each entry once, and none that the evidence rules out."""
        firsts: dict[str, Hit] = {}
        for hit in hits:
            firsts.setdefault(hit.card.id, hit)
        stood = [(hit, stand(hit.card, scope_of(hit, self.evidence))) for hit in firsts.values()]
        self.ruled_out |= {hit.card.id for hit, standing in stood if standing.ruled_out}
        stood = [(hit, standing) for hit, standing in stood if hit.card.id not in self.ruled_out]
        # A closer template does not overshadow the others if the evidence is against its entry.
        best = max((hit.fit for hit, standing in stood if standing.when is not False), default=1)
        stood = [(replace(hit, fit=min(hit.fit / best, 1)), standing) for hit, standing in stood]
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
                # Its sentence is written for its own message, and may be untrue of another.
                findings=[standing.finding] if standing.finding and hit.stage == "exact" else [],
            )
            features = self.describe(hit, standing, self.of_clues(found, sharers), result)
            candidates.append(Candidate(hit, result, features))
        for sign in ("when_true", "clue_in_words"):
            if len(alone := [c for c in candidates if sign in c.features]) == 1 < len(candidates):
                alone[0].features[f"{sign}_alone"] = 1
        return candidates
