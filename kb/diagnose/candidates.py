"""Hold each proposed entry against the evidence, and describe it by named features."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kb.card import Result
from kb.conditions import Standing, stand
from kb.conditions.scope import Scope
from kb.conditions.values import SHOWN_CHARS
from kb.diagnose.applies import applies
from kb.diagnose.clues import Clue, Clues
from kb.diagnose.doubt import Doubt
from kb.diagnose.exact import fixed_chars
from kb.diagnose.hit import Features, Hit
from kb.diagnose.likeness import Likeness
from kb.diagnose.precedents import by_precedent, without
from kb.evidence import Evidence, first_paragraph
from kb.index.catalogue import Catalogue
from kb.paste.model import Paste
from kb.template import split_exception

SHORT_TEMPLATE_CHARS = 25
# The starts of those features' names.
SIGNS_IN_A_PASTE = (
    "when_true",
    "clue",
    "calls_in_",
    "same_calls",
    "other_raiser",
    "library_absent",
)


@dataclass(frozen=True)
class Candidate:
    hit: Hit
    result: Result
    features: Features
    precedent: float | None = None  # its chance by the recorded crashes, if they know it

    @property
    def is_confirmed(self) -> bool:
        return any(name.startswith(("when_true", "live_true")) for name in self.features)

    @property
    def is_unlikely(self) -> bool:
        return "when_false" in self.features or "rare_without_sign" in self.features

    @property
    def wants_a_sign(self) -> bool:
        """Its author says that the message alone does not point to it, and nothing else does."""
        is_open = "when_unknown" in self.features and "clue" not in self.features
        return self.is_unlikely or is_open or "live_false" in self.features


def scope_of(hit: Hit, evidence: Evidence) -> Scope:
    if hit.passage.role == "decisive":
        return Scope(evidence, evidence.message, hit.values)
    if hit.passage.role in ("related", "other"):
        return Scope(evidence, first_paragraph(hit.passage.text), hit.values)
    # A few retyped words are not the message, so what they lack may still be in it.
    is_quoted = hit.stage in ("exact", "near")
    return Scope(evidence, (hit.line or "") if is_quoted else "", hit.values)


def each_once(reasons: list[str]) -> list[str]:
    """A condition and a clue often name the same thing."""
    firsts: dict[str, str] = {}
    for reason in reasons:
        firsts.setdefault(reason.partition("` in ")[0].lower(), reason)
    return list(firsts.values())


def of_clues(clues: list[Clue], sharers: Counter[Clue]) -> Features:
    worth: Features = {"clue": any(clue.channel != "broad_platform" for clue in clues)}
    for clue in clues:
        name = f"clue_in_{clue.channel}"
        worth[name] = max(worth.get(name, 0), 1 / sharers[clue])
    return worth


def of_entry(hit: Hit, standing: Standing, clues: list[Clue], has_clue: bool) -> Features:
    card = hit.card
    # Its author had no conditions to write, and meant one clue to settle the matter.
    by_clue = card.private and not card.when and has_clue
    is_confirmed = bool(standing.when) or by_clue
    return {
        "when_true": is_confirmed,
        "when_true_again": standing.held > 1 or (by_clue and len(clues) > 1),
        "when_true_by_telling": standing.was_told,
        "when_false": standing.when is False,
        # Without the message, there was nothing for its conditions to go by.
        "when_unknown": bool(hit.template) and standing.is_open,
        "live_true": standing.live is True,
        "live_false": standing.live is False,
        "usual": card.frequency == "usual",
        "rare_without_sign": card.frequency == "rare" and not (has_clue or is_confirmed),
        "general": card.general,
        "harmless": card.harmless,
    }


def put_the_process_first(rivals: list[Features]) -> None:
    """A paste's signs are guesses at what the process held, so they count apart where it tells.

    The usual cause's live `when` may be broad, so a sibling's that is true too says more.
    """
    seen = [features for features in rivals if "live_true" in features]
    has_narrow = any("usual" not in features for features in seen)
    for features in rivals if seen else []:
        signs = {n: features.pop(n) for n in list(features) if n.startswith(SIGNS_IN_A_PASTE)}
        if "when_true" in signs and "live_true" not in features:
            features["when_true_beside_live"] = 1
        elif has_narrow and "usual" in features and features.pop("live_true", 0):
            features["live_true_but_broad"] = 1


class Describer:
    """Makes the candidates for one paste."""

    def __init__(self, paste: Paste, catalogue: Catalogue) -> None:
        self.evidence = Evidence.from_paste(paste)
        self.likeness = Likeness(self.evidence, paste.text, catalogue)
        self.doubt = Doubt(paste)
        name = split_exception(paste.error or "")[0]
        self.exception = None if name == "Error" else name  # a label, and no class
        self.ruled_out: set[str] = set()  # a later stage must not bring them back

    def of_match(self, hit: Hit) -> Features:
        expected, role = split_exception(hit.template)[0], hit.passage.role
        is_short = hit.stage == "exact" and fixed_chars(hit.template) < SHORT_TEMPLATE_CHARS
        return {
            "bias": 1,
            hit.stage: 1,
            f"{hit.stage}_shortfall": 1 - hit.fit,
            f"in_{role}_text": bool(self.evidence.message) and role != "decisive",
            "short_template": is_short,
            "other_exception": bool(expected and self.exception and expected != self.exception),
            **hit.measures,
        }

    def describe(
        self, hit: Hit, standing: Standing, clues: list[Clue], sharers: Counter[Clue]
    ) -> Candidate:
        result = Result(
            hit.card,
            applies(hit.card, self.evidence.versions),
            [hit.why, *each_once([*standing.reasons, *map(str, clues)])],
            {name: value for name, value in hit.values.items() if len(value) <= SHOWN_CHARS},
            stage=hit.stage,
            # Its sentence is written for its own message, and may be untrue of another.
            findings=[standing.finding] if standing.finding and hit.stage == "exact" else [],
            wording_not_run=hit.wording_not_run,
        )
        found = self.of_match(hit) | of_clues(clues, sharers)
        found |= of_entry(hit, standing, clues, bool(found["clue"]))
        found["unaffected"] = result.applies == "unaffected"
        if not (hit.card.private or hit.stage == "fragment"):
            found |= self.likeness.of(hit)
        found |= self.doubt.of(hit, found)
        features = {name: float(value) for name, value in found.items() if value}
        return Candidate(hit, result, features)

    def still_possible(self, hits: Iterable[Hit]) -> list[tuple[Hit, Standing]]:
        """Each entry once, and none that the evidence rules out."""
        firsts: dict[str, Hit] = {}
        for hit in hits:
            firsts.setdefault(hit.card.id, hit)
        stood = [(hit, stand(hit.card, scope_of(hit, self.evidence))) for hit in firsts.values()]
        self.ruled_out |= {hit.card.id for hit, standing in stood if standing.ruled_out}
        stood = [(hit, standing) for hit, standing in stood if hit.card.id not in self.ruled_out]
        # A closer template does not overshadow the others if the evidence is against its entry.
        best = max((hit.fit for hit, standing in stood if standing.when is not False), default=1)
        return [(replace(hit, fit=min(hit.fit / best, 1)), standing) for hit, standing in stood]

    def candidates(self, hits: Iterable[Hit]) -> list[Candidate]:
        hits = list(hits)
        stood = self.still_possible(hits)
        precedents = without(self.ruled_out, by_precedent(self.evidence, hits))
        clues = Clues(self.evidence, {hit.template for hit, _ in stood})
        held = [clues.of(hit.card) for hit, _ in stood]
        sharers = Counter(clue for found in held for clue in found)
        candidates = [
            self.describe(hit, standing, found, sharers)
            for (hit, standing), found in zip(stood, held, strict=True)
        ]
        put_the_process_first([candidate.features for candidate in candidates])
        for sign in ("when_true", "live_true", "clue_in_words"):
            if len(alone := [c for c in candidates if sign in c.features]) == 1 < len(candidates):
                alone[0].features[f"{sign}_alone"] = 1
        return [replace(c, precedent=precedents.get(c.hit.card.id)) for c in candidates]
