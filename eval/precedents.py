"""Refit the precedents of live crashes to the test bed: `python -m eval.precedents`."""

import json
from collections import Counter, defaultdict
from typing import Any

from sklearn.ensemble import ExtraTreesRegressor

from eval.planted import LIVE, Program, read_programs
from kb import KnowledgeBase
from kb.diagnose.precedents import CONFIRMED, PRECEDENTS_FILE, Forest, kind_of, signs_in
from kb.diagnose.stages import Stages
from kb.evidence import Evidence
from kb.files import write_atomically

Precedent = tuple[set[str], list[str]]  # a crash's signs, and the entries that name its cause
FEWEST_OF_A_MESSAGE, FEWEST_OF_A_CAUSE, FEWEST_OF_A_SIGN = 100, 5, 3
FEWEST_CONFIRMED = 10
TREES, SMALLEST_LEAF, SIGNS_TRIED = 60, 2, 0.2


def read_precedents(base: KnowledgeBase, programs: list[Program]) -> dict[str, list[Precedent]]:
    by_message = defaultdict(list)
    for program in programs:
        for mistake, paste in program.live_crashes():
            evidence = Evidence.from_paste(paste)
            hits = next(filter(None, Stages(base.index, paste, False).by_message()), [])
            if signs := signs_in(evidence, hits):
                by_message[kind_of(evidence.message)].append((signs, mistake.causes))
    return {kind: found for kind, found in by_message.items() if len(found) >= FEWEST_OF_A_MESSAGE}


def nested(tree: Any, node: int = 0) -> Any:
    """From the arrays of scikit-learn's tree."""
    if tree.children_left[node] < 0:
        shares = enumerate(tree.value[node][:, 0])
        return {str(cause): round(float(share), 2) for cause, share in shares if share > 0.005}
    sides = (nested(tree, side[node]) for side in (tree.children_left, tree.children_right))
    return [int(tree.feature[node]), *sides]


def fewest_of(sign: str) -> int:
    return FEWEST_CONFIRMED if sign.startswith(CONFIRMED) else FEWEST_OF_A_SIGN


def fit(precedents: list[Precedent]) -> Forest:
    signs_seen = Counter(sign for signs, _ in precedents for sign in signs)
    causes_seen = Counter(cause for _, causes in precedents for cause in causes)
    signs = sorted(sign for sign, count in signs_seen.items() if count >= fewest_of(sign))
    causes = sorted(cause for cause, count in causes_seen.items() if count >= FEWEST_OF_A_CAUSE)
    model = ExtraTreesRegressor(
        TREES, min_samples_leaf=SMALLEST_LEAF, max_features=SIGNS_TRIED, random_state=0
    )
    shown = [[sign in its_signs for sign in signs] for its_signs, _ in precedents]
    model.fit(shown, [[cause in its_causes for cause in causes] for _, its_causes in precedents])
    trees = [nested(estimator.tree_) for estimator in model.estimators_]
    return {"signs": signs, "causes": causes, "trees": trees}


def main() -> None:
    by_message = read_precedents(KnowledgeBase.open(), read_programs("", LIVE))
    fitted = {kind: fit(precedents) for kind, precedents in sorted(by_message.items())}
    write_atomically(PRECEDENTS_FILE, json.dumps(fitted, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
