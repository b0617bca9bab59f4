"""Shares with their confidence intervals, and ranking measures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from eval.cases import Case
from kb.card import Card

Z_95 = 1.96
BANDS = 5


@dataclass(frozen=True)
class Reply:
    """What a system said to one case."""

    cards: list[Card]
    answered: bool
    confidence: float  # of a baseline, only its order matters
    is_sure: bool = False
    offered: int = 1


def share(outcomes: Iterable[bool]) -> dict[str, Any]:
    """With Wilson's 95% interval, which behaves on small samples and near 0 and 1."""
    results = list(outcomes)
    count = len(results)
    if not count:
        return {"value": None, "of": 0, "low": 0.0, "high": 1.0}
    value, widening = sum(results) / count, Z_95**2 / count
    centre = (value + widening / 2) / (1 + widening)
    margin = Z_95 * math.sqrt(value * (1 - value) / count + widening / count / 4) / (1 + widening)
    return {"value": value, "of": count, "low": centre - margin, "high": centre + margin}


def rank(case: Case, reply: Reply) -> float:
    """The place of the first right result, from 1. Infinite if there is none."""
    places = (n for n, card in enumerate(reply.cards, 1) if case.is_right and case.is_right(card))
    return next(places, math.inf)


def is_right(case: Case, reply: Reply) -> bool:
    if case.wrong:
        return case.wrong.isdisjoint(card.id for card in reply.cards[: reply.offered])
    return reply.answered and rank(case, reply) == 1 if case.is_right else not reply.answered


def names_the_cause(case: Case, reply: Reply) -> bool:
    return bool(reply.answered and case.is_cause and case.is_cause(reply.cards[0]))


def calibration(pairs: list[tuple[Case, Reply]]) -> list[dict[str, Any]]:
    """For each band of confidence, its mean and the share of first results that were the cause."""
    bands: dict[int, list[tuple[Case, Reply]]] = {}
    for case, reply in pairs:
        if case.is_cause and reply.answered:
            bands.setdefault(min(int(reply.confidence * BANDS), BANDS - 1), []).append(
                (case, reply)
            )
    return [
        share(names_the_cause(*pair) for pair in band)
        | {"confidence": sum(reply.confidence for _, reply in band) / len(band)}
        for _, band in sorted(bands.items())
    ]


def measure(pairs: list[tuple[Case, Reply]]) -> dict[str, Any]:
    measures = {"right": share(is_right(*pair) for pair in pairs)}
    if known := [pair for pair in pairs if pair[0].is_cause]:
        measures["first"] = share(names_the_cause(*pair) for pair in known)
        measures["sure"] = share(names_the_cause(*pair) for pair in known if pair[1].is_sure)
    if ranks := [rank(case, reply) for case, reply in pairs if case.is_right]:
        measures["top-1"] = share(place <= 1 for place in ranks)
        measures["top-3"] = share(place <= 3 for place in ranks)
        measures["MRR"] = {
            "value": sum(1 / place for place in ranks) / len(ranks),
            "of": len(ranks),
        }
    return measures


def precision_against_coverage(pairs: list[tuple[Case, Reply]]) -> list[tuple[float, float]]:
    """If only the replies above each confidence were given: the share given, and of those right."""
    points = []
    for least in sorted({reply.confidence for _, reply in pairs}, reverse=True):
        given = [rank(case, reply) == 1 for case, reply in pairs if reply.confidence >= least]
        points.append((len(given) / len(pairs), sum(given) / len(given)))
    return points
