"""The user's source as a flat list of statements, each with the names that it reads and sets."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from kb.live.capture import SOURCE_CHARS
from kb.live.gradients import ABOUT_A_TENSOR, cut_off
from kb.paste.model import Frame

MOST_STATEMENTS = 5000
NO_GRAD = re.compile(r"no_grad|inference_mode|set_grad_enabled\(False")
ADDING = ("append", "extend", "add", "update", "insert")
Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Setting:
    """Where a statement stands."""

    path: str
    module: str  # all of a notebook's cells are one
    owner: str = ""  # the class
    function: str = ""
    parameters: tuple[str, ...] = ()
    loops: tuple[ast.AST, ...] = ()
    branches: tuple[tuple[ast.AST, str], ...] = ()
    no_grad: bool = False

    @property
    def scope(self) -> tuple[str, str, str]:
        return self.module, self.owner, self.function


@dataclass(frozen=True, eq=False)
class Statement:
    order: int
    setting: Setting
    lines: range
    node: ast.stmt  # without the blocks below it
    text: str  # on one line, without comments
    sets: tuple[str, ...]
    adds_to: tuple[str, ...]  # such as a list: what it held before stays
    reads: tuple[str, ...]
    attached: tuple[str, ...]  # those of its reads through which gradients can flow
    calls: tuple[str, ...]


def name_of(node: ast.AST) -> str | None:
    """`x` or `self.x`. Of `x.a[0]` it is `x`."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
        case ast.Attribute(whole) | ast.Subscript(whole) | ast.Starred(whole):
            return name_of(whole)
    return None


def names_read(node: ast.AST, through_detach: bool) -> Iterator[str]:
    if isinstance(node, ast.Attribute) and node.attr in ABOUT_A_TENSOR and not through_detach:
        return
    is_whole = isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node) == name_of(node)
    if is_whole and isinstance(getattr(node, "ctx", None), ast.Load):
        yield ast.unparse(node)
    elif isinstance(node, ast.GeneratorExp | ast.ListComp) and not through_detach:
        if names := [*names_read(node.elt, False)]:  # none in `(h.detach() for h in hidden)`
            yield from names
            yield from (name for part in node.generators for name in names_read(part.iter, False))
    elif not is_whole:
        lost = set() if through_detach else set(cut_off(node))
        for part in ast.iter_child_nodes(node):
            is_method_of_lost = isinstance(part, ast.Attribute) and part.value in lost
            if part not in lost and not is_method_of_lost:
                yield from names_read(part, through_detach)


def emptied_by(node: ast.AST) -> ast.expr | None:
    """What loses its items or its graph in place."""
    match node:
        case ast.Delete([ast.Subscript(whole, ast.Slice(None, None))]):
            return whole
        case ast.Expr(ast.Call(ast.Attribute(whole, "clear" | "detach_"))):
            return whole
    return None


def without_bodies(node: ast.stmt) -> ast.stmt:
    """A loop sets its variable as an assignment would."""
    match node:
        case ast.For(target, items) | ast.AsyncFor(target, items):
            return ast.Assign([target], items, lineno=node.lineno)
        case ast.If(test) | ast.While(test) | ast.Match(test):
            return ast.Expr(test)
        case ast.With(items) | ast.AsyncWith(items):
            return ast.Expr(ast.Tuple([item.context_expr for item in items], ast.Load()))
    return ast.Pass() if hasattr(node, "body") else node


def statement_from(node: ast.stmt, setting: Setting, order: int) -> Statement:
    simple = without_bodies(node)
    parts = list(ast.walk(simple))
    stored = [part for part in parts if isinstance(getattr(part, "ctx", None), ast.Store)]
    called = [part.func for part in parts if isinstance(part, ast.Call)]
    loops = (part.target for part in parts if isinstance(part, ast.comprehension))
    inner = {name_of(part) for target in loops for part in ast.walk(target)}  # gone afterwards
    sets = [name for part in stored if (name := ast.unparse(part)) == name_of(part)]
    sets = [name for name in sets if name not in inner]
    changed: list[ast.AST] = [part for part in stored if isinstance(part, ast.Subscript)]
    adding = (part for part in called if isinstance(part, ast.Attribute) and part.attr in ADDING)
    changed += [part for part in adding if ast.unparse(part.value) != "self"]
    if (emptied := emptied_by(simple)) and ast.unparse(emptied) == name_of(emptied):
        sets.append(ast.unparse(emptied))
    again = list(sets) if isinstance(node, ast.AugAssign) else []
    ends = [getattr(part, "end_lineno", None) or node.lineno for part in parts]
    return Statement(
        order,
        setting,
        range(node.lineno, max(ends) + 1),
        simple,
        ast.unparse(simple),
        tuple(sets),
        tuple(filter(None, map(name_of, changed))),
        tuple(dict.fromkeys([*names_read(simple, True), *again])),
        () if emptied else tuple(dict.fromkeys([*names_read(simple, False), *again])),
        tuple(map(ast.unparse, called)),
    )


def inside(node: ast.AST, block: str, setting: Setting) -> Setting:
    if isinstance(node, Function):
        names = tuple(part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg))
        no_grad = any(NO_GRAD.search(ast.unparse(mark)) for mark in node.decorator_list)
        return Setting(
            setting.path, setting.module, setting.owner, node.name, names, (), (), no_grad
        )
    if isinstance(node, ast.ClassDef):
        return Setting(setting.path, setting.module, node.name)
    if isinstance(node, ast.For | ast.AsyncFor | ast.While) and block == "body":
        return replace(setting, loops=(*setting.loops, node))
    if isinstance(node, ast.With | ast.AsyncWith):
        contexts = ast.unparse(without_bodies(node))
        is_off = setting.no_grad or bool(NO_GRAD.search(contexts))
        return replace(setting, no_grad=is_off and "enable_grad" not in contexts)
    return replace(setting, branches=(*setting.branches, (node, block)))


def nodes_in(node: ast.AST, setting: Setting) -> Iterator[tuple[ast.stmt, Setting]]:
    for block in ("body", "handlers", "cases", "orelse", "finalbody"):
        within = setting if isinstance(node, ast.Module) else inside(node, block, setting)
        for child in getattr(node, block, []):
            if isinstance(child, ast.stmt):
                yield child, within
            yield from nodes_in(child, within)


def with_callers_mode(statements: list[Statement]) -> list[Statement]:
    """A function that is only ever called under `no_grad` runs without gradients too."""
    calls = [(call.rpartition(".")[2], s.setting.no_grad) for s in statements for call in s.calls]
    called_on = {name for name, is_off in calls if not is_off} | {"forward", "__init__"}
    switching = {s.setting.function for s in statements if "enable_grad" in s.text}
    off = {name for name, _ in calls} - called_on - switching
    return [
        replace(s, setting=replace(s.setting, no_grad=True)) if s.setting.function in off else s
        for s in statements
    ]


def read_statements(sources: Mapping[str, str]) -> list[Statement]:
    """A file that this Python can't parse gives none."""
    found: list[Statement] = []
    room = 2 * SOURCE_CHARS
    for path, source in sources.items():
        if (room := room - len(source)) < 0:
            break
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
            nodes = nodes_in(tree, Setting(path, "" if Frame(path).is_cell else path))
            orders = range(len(found), MOST_STATEMENTS)
            found += [statement_from(*n, order) for n, order in zip(nodes, orders, strict=False)]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return with_callers_mode(found)
