"""A live crash as a set of plain signs, such as `size0=model.input[0]`, that hold across programs.

Sizes differ from one program to the next, so a sign says how two of them are related. Each part of
an entry's `when` that holds is a sign too.
"""

import ast
from collections.abc import Iterator
from itertools import combinations

from kb.conditions.evaluate import decide, parse
from kb.conditions.live_names import PARTS, is_live
from kb.conditions.scope import Scope
from kb.diagnose.hit import Hit
from kb.diagnose.precedents import CONFIRMED
from kb.evidence import Evidence

MOST_NUMBERS, LATEST_STEPS, SMALL = 12, 4, range(-1, 5)
SHARES, TIMES = (0.05, 0.3, 1), (1.25, 2, 5, 20)
SHAPES = ("input.shape", "layer.input", "model.input")
EARLIER_SHAPES = ("history.last_before", "history.rows_before", "history.layer_weight")
HOLDS = "holds: "
RANKED = (*SHAPES, *EARLIER_SHAPES, "other.shape", "target.shape", "weight.shape")
SIZES = (
    *(f"{whole}.{part}" for whole in ("input", "target") for part in ("min", "max")),
    *(f"{whole}.{part}" for whole in ("layer", "previous", "next") for part in ("takes", "gives")),
    "layer.num_embeddings",
)
KINDS = (
    *(f"input.{part}" for part in ("type", "dtype", "requires_grad", "is_leaf")),
    *("layer.type", "previous.type", "next.type", "layer.gets_data", "layer.is_first"),
    *("call.function", "grad.enabled", "grad.switch", "flow.cat_axis", "flow.pool_axis"),
    *("history.last_kind", "history.rows_kind", "history.layer_kind"),
)
TELLING_LAYERS = ("Conv1d", "Conv2d", "Conv3d", "LSTM", "GRU", "Embedding", "LayerNorm", "Flatten")


def axes_of(scope: Scope, names: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    for name in names:
        shape = scope.lookup(name) or ()
        # Batch and channels are counted from the front, and features from the back.
        axes = (axis if axis < 2 else axis - len(shape) for axis in range(len(shape)))
        yield from ((f"{name}[{axis}]", shape[axis]) for axis in axes)


def named_sizes(scope: Scope) -> Iterator[tuple[str, int]]:
    numbers = (scope.lookup("message.numbers") or ())[:MOST_NUMBERS]
    yield from ((f"size{place}", number) for place, number in enumerate(numbers))
    yield from ((name, scope.lookup(name)) for name in SIZES)
    yield from axes_of(scope, SHAPES)


def relation(one: int, other: int) -> str:
    less, more = sorted((one, other))
    if less < 2:
        return ""
    if less == more:
        return "="
    kind = "by one" if more - less == 1 else "" if more % less else "by a factor"
    return kind and f" {'below' if one < other else 'above'} {kind} "


def of_history(scope: Scope) -> Iterator[str]:
    yield from (f"after {kind}" for kind in scope.lookup("history.kinds")[:LATEST_STEPS])
    numbers = (scope.lookup("message.numbers") or ())[:MOST_NUMBERS]
    for name, size in axes_of(scope, EARLIER_SHAPES):
        yield from (f"size{place}={name}" for place, n in enumerate(numbers) if n == size > 1)


def of_integers(scope: Scope) -> Iterator[str]:
    """How densely ids or labels fill their range, and how far that exceeds what is allowed."""
    for name, limit in (("input", "layer.num_embeddings"), ("target", "input.shape")):
        distinct, least, greatest = (
            scope.lookup(f"{name}.{p}") for p in ("distinct", "min", "max")
        )
        if distinct and least is not None and greatest is not None:
            filled = distinct / max(greatest - least + 1, 1)
            yield from (f"{name} fills {share}" for share in SHARES if filled >= share)
            allowed = scope.lookup(limit) or 0
            allowed = sum(allowed[1:2]) if isinstance(allowed, tuple) else allowed
            yield from (f"{name} is over {n} times" for n in TIMES if greatest > n * allowed > 0)
            if distinct <= allowed:
                yield f"{name} would fit if renumbered"


def of_crash(evidence: Evidence) -> set[str]:
    scope = Scope(evidence, evidence.message, {})
    sizes = [(name, size) for name, size in named_sizes(scope) if type(size) is int]
    pairs = combinations(sizes, 2)
    found = {f"{a}{link}{b}" for (a, one), (b, other) in pairs if (link := relation(one, other))}
    for name, size in sizes:
        found.add(f"{name}={size if size in SMALL else 'many' if size > 0 else 'negative'}")
    found |= {f"len({n})={len(shape)}" for n in RANKED if (shape := scope.lookup(n)) is not None}
    found |= {f"{name}={kind}" for name in KINDS if (kind := scope.lookup(name)) not in (None, "")}
    found |= {f"flow.{part}" for part in PARTS["flow"] if scope.lookup(f"flow.{part}")}
    found |= {f"has {n}" for n in scope.lookup("model.layers") or () if n in TELLING_LAYERS}
    return {*found, *of_history(scope), *of_integers(scope)}


def parts_of(node: ast.expr) -> Iterator[ast.expr]:
    """What `and`, `or` and `not` join."""
    match node:
        case ast.BoolOp(_, parts):
            yield from (inner for part in parts for inner in parts_of(part))
        case ast.UnaryOp(ast.Not(), part):
            yield from parts_of(part)
        case _:
            yield node


def of_conditions(evidence: Evidence, hits: list[Hit]) -> set[str]:
    found = set()
    for hit in hits:
        scope = Scope(evidence, evidence.message, hit.values)
        for place, condition in enumerate(hit.card.when):
            whole = parse(condition)
            found |= {HOLDS + ast.unparse(part) for part in parts_of(whole) if decide(part, scope)}
            if decide(whole, scope):
                found.add(f"{hit.card.id} holds by {place}")
                if is_live(condition):
                    found.add(CONFIRMED + hit.card.id)
    return found
