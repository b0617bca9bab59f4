"""The precedents of a live crash: what caused the recorded crashes that showed the same signs.

An entry's conditions say what its author thought of, and can hold by accident in another program.
The precedents know how often that happened, and beside which other signs. For each message they
are a forest of decision trees, which `python -m eval.precedents` grows.
"""

import json
from collections import Counter
from functools import cache
from typing import Any

from kb.diagnose.hit import Hit
from kb.evidence import Evidence
from kb.signals import DATA
from kb.words import terms

PRECEDENTS_FILE = DATA / "precedents.json"
# `signs` and `causes` are lists of names, and `trees` refer to them by position. A tree is
# `[sign, tree without it, tree with it]`, or a leaf: `{cause: its share of the crashes there}`.
Forest = dict[str, Any]
CONFIRMED = "confirmed: "  # with an entry's id, the sign that a live `when` of its own holds
MOST_FREED = 0.5  # beyond that, this crash is unlike its precedents


def kind_of(message: str) -> str:
    """Its start, without what varies."""
    return " ".join(terms(message)[:4])


def signs_in(evidence: Evidence, hits: list[Hit]) -> set[str]:
    """None at all without the user's source, since the precedents all had theirs."""
    if not (evidence.live and evidence.live.flow.failing):
        return set()
    from kb.diagnose import signs

    fitting = [hit for hit in hits if hit.stage == "exact" and hit.passage.role == "decisive"]
    return signs.of_crash(evidence) | signs.of_conditions(evidence, fitting) if fitting else set()


@cache
def fitted_precedents() -> dict[str, Forest]:
    return dict(json.loads(PRECEDENTS_FILE.read_text(encoding="utf-8")))


def chances_from(forest: Forest, signs: set[str]) -> dict[str, float]:
    """Several entries may be right, or none, so they need not add up to 1."""
    shown = [sign in signs for sign in forest["signs"]]
    votes: Counter[str] = Counter()
    for tree in forest["trees"]:
        while isinstance(tree, list):
            tree = tree[2] if shown[tree[0]] else tree[1]
        votes.update(tree)
    trees = len(forest["trees"])
    # Trees drown a sign that they have seldom seen, however telling it is.
    unseen = signs.difference(forest["signs"])
    known = (pair for pair in enumerate(forest["causes"]) if CONFIRMED + pair[1] not in unseen)
    return {cause: votes[str(place)] / trees for place, cause in known}


def by_precedent(evidence: Evidence, hits: list[Hit]) -> dict[str, float]:
    """The chance of each entry that has enough precedents. Empty for most messages."""
    forest = fitted_precedents().get(kind_of(evidence.message)) if evidence.live else None
    signs = signs_in(evidence, hits) if forest else None
    return chances_from(forest, signs) if forest and signs else {}


def without(ruled_out: set[str], chances: dict[str, float]) -> dict[str, float]:
    """What went to a cause that is impossible here is no reason to doubt the others."""
    freed = min(sum(chances.get(cause, 0) for cause in sorted(ruled_out)), MOST_FREED)
    return {cause: min(chance / (1 - freed), 1) for cause, chance in chances.items()}
