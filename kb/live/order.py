"""Values that are handed over in another order than their names suggest."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations

from kb.live.flow import Flow
from kb.live.statements import Statement

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
VAGUE = {"self", "arg", "cfg", "con", "opt", "bat", "len", "num", "n", "siz", "id", "ids", "dim"}
# What people call the two sizes of an `nn.Embedding`.
SIZES = (r"vocab|ntok|\bn_(?!emb|hid|fac)|\bnum_|len\(", r"dim|emb|hid|d_model|ninp|width|factor")
MOST_PLACES = 12


def stems(text: str) -> set[str]:
    """`users`, `user_ids` and `N_USERS` have the same one."""
    return {word.lower()[:3] for word in WORD.findall(text)} - VAGUE


def likeness(given: str, wanted: str) -> float:
    one, other = stems(given), stems(wanted)
    return len(one & other) / len(one | other) if one and other else 0


def crossed(given: list[str], wanted: list[str]) -> str:
    """One of two that are each named for the other's place."""
    for one, other in permutations(range(min(len(given), len(wanted), MOST_PLACES)), 2):
        rivals = (likeness(given[place], wanted[at]) for place, at in ((one, one), (other, other)))
        here, there = likeness(given[one], wanted[other]), likeness(given[other], wanted[one])
        if min(here, there) > max(rivals):
            return f"`{given[one]}` stands where `{wanted[one]}` is expected"
    return ""


def texts(parts: list[ast.expr]) -> list[str]:
    is_spread = any(isinstance(part, ast.Starred) for part in parts)
    return [] if is_spread else [ast.unparse(part) for part in parts]


def is_embedding_reversed(given: list[str]) -> bool:
    rows, width = ([bool(re.search(kind, text.lower())) for text in given[:2]] for kind in SIZES)
    return len(given) > 1 and width[0] and not rows[0] and rows[1] and not width[1]


class Order:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.parameters = {s.setting.scope[1:]: s.setting.parameters for s in flow.all}

    def takers(self, call: ast.Call, at: Statement) -> Iterator[tuple[str, ...]]:
        """The parameters of the user's function, class or model that a call names."""
        name = ast.unparse(call.func)
        whole, _, last = name.rpartition(".")
        places = [("", name), (name, "__init__")]
        places += [(owner, "forward") for owner in self.flow.classes_of(name, at)]
        places += [(owner, last) for owner in self.flow.classes_of(whole, at)] if whole else []
        for place in filter(self.parameters.__contains__, places):
            yield tuple(name for name in self.parameters[place] if name != "self")

    def in_statement(self, at: Statement) -> Iterator[str]:
        for node in ast.walk(at.node):
            if isinstance(node, ast.Call):
                given = texts(node.args)
                yield from (crossed(given, [*wanted]) for wanted in self.takers(node, at))
                if ast.unparse(node.func).endswith("Embedding") and is_embedding_reversed(given):
                    yield f"`{given[0]}` stands where the number of rows is expected"
        match at.node:
            case ast.Assign([ast.Tuple(names)]):
                for source in self.unpacked_by(at):
                    match source.node:
                        case ast.Return(ast.Tuple(parts)) if len(parts) == len(names):
                            yield crossed(texts(names), texts(parts))

    def unpacked_by(self, at: Statement) -> list[Statement]:
        """The `return` statements that a statement's values may come from."""
        if not self.flow.loop_of(at):
            return list(self.flow.results(at))
        if "zip" in at.calls:
            return []
        makers = [name for name in self.flow.returns if "collate" in name] or ["__getitem__"]
        return [statement for name in makers for statement in self.flow.returns[name]]

    @property
    def swapped(self) -> str:
        """In the flow, the calls that are running, or the making of a class that is running."""
        running = [at for _, at in self.flow.stack]
        owners = {at.setting.owner for at in [*running, *self.flow.statements]} - {""}
        makers = [statement for owner in sorted(owners) for statement in self.flow.callers[owner]]
        near = dict.fromkeys([*running, *self.flow.statements, *makers])
        return next((found for at in near for found in self.in_statement(at) if found), "")
