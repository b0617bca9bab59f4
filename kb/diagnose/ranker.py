"""Turn features into probabilities, with the weights that `python -m eval.fit` writes.

Two logistic models share the features. One says whether an entry is about the paste's error. The
other shares out the probability among those that are, and "another cause than these".
"""

import json
import math
from dataclasses import dataclass, replace
from functools import cache

from kb.diagnose.candidates import Candidate
from kb.diagnose.hit import Features
from kb.signals import DATA

WEIGHTS_FILE = DATA / "weights.json"
OFFERED = 3
# Live conditions were written from the crashes that their weight is fitted to, so it flatters them.
MOST_BY_LIVE_VALUES = 0.85  # about how often such a match was right on new crashes
BY_PRECEDENT = 0.8  # the precedents' part in a confidence
RIVAL_FROM = 0.25  # once one entry is about the error, another needs only this probability


def total(features: Features, weights: Features) -> float:
    return sum(value * weights.get(name, 0) for name, value in features.items())


def of_another_cause(candidates: list[Candidate]) -> Features:
    """The features of "none of these"."""
    return {"another_cause": 1, "another_cause_beside_many": math.log(len(candidates))}


def with_confidence(candidate: Candidate, chance: float, by_precedent: bool = False) -> Candidate:
    if by_precedent:
        chance += BY_PRECEDENT * ((candidate.precedent or 0) - chance)
    elif "live_true" in candidate.features:
        chance = min(chance, MOST_BY_LIVE_VALUES)
    return replace(candidate, result=replace(candidate.result, confidence=round(chance, 4)))


@dataclass(frozen=True)
class Ranker:
    about: Features
    cause: Features
    answer_from: float  # the probability of being about the error, for any verdict but `none`
    match_from: float  # the confidence, for `match`

    def is_about(self, candidate: Candidate) -> float:
        return 1 / (1 + math.exp(-total(candidate.features, self.about)))

    def on_topic(self, candidates: list[Candidate]) -> list[Candidate]:
        """A description is offered several causes, so it is enough that one is likely to fit."""
        best = sorted(candidates, key=self.is_about, reverse=True)[:OFFERED]
        none_fits = math.prod(1 - self.is_about(candidate) for candidate in best)
        return best if none_fits <= 0.5 or "meaning_is_close" in best[0].features else []

    def fitting(self, candidates: list[Candidate]) -> list[Candidate]:
        if candidates and candidates[0].hit.stage == "meaning":
            return self.on_topic(candidates)
        chances = [*map(self.is_about, candidates)]
        if max(chances, default=0) < self.answer_from:
            return []
        pairs = zip(candidates, chances, strict=True)
        return [candidate for candidate, chance in pairs if chance >= RIVAL_FROM]

    def ranked(self, candidates: list[Candidate]) -> list[Candidate]:
        """Likeliest first, each with its confidence."""
        odds = [math.exp(total(candidate.features, self.cause)) for candidate in candidates]
        all_odds = sum(odds) + math.exp(total(of_another_cause(candidates), self.cause))
        scale = max(map(self.is_about, candidates)) / all_odds
        pairs = sorted(zip(odds, candidates, strict=True), key=lambda p: (-p[0], p[1].hit.card.id))
        # The precedents can't judge a cause that is new to them.
        likely = [c for c in candidates if "live_true" in c.features or c.hit.card.private]
        is_known = all(one.precedent is not None for one in [pairs[0][1], *likely])
        judged = (with_confidence(one, its_odds * scale, is_known) for its_odds, one in pairs)
        return sorted(judged, key=lambda candidate: -candidate.result.confidence)


@cache
def fitted_ranker() -> Ranker:
    return Ranker(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
