"""Evaluate a condition: a small part of Python's syntax, with a third truth value for unknown.

There are no loops, powers or attribute look-ups, so the cost is bounded by the text's length.
"""

import ast
import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, Protocol

Truth = bool | None
MAX_CHARS = 600
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, whole: item in whole,
    ast.NotIn: lambda item, whole: item not in whole,
}
ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Tuple, ast.List, ast.Subscript, ast.Slice),
    *(ast.Call, ast.BinOp, ast.Compare, ast.BoolOp, ast.And, ast.Or, ast.Load),
    *(ast.UnaryOp, ast.Not, ast.USub, *ARITHMETIC, *COMPARISONS),
)


class Unknown(Exception):
    """The evidence does not hold what is asked for."""


class Names(Protocol):
    def lookup(self, name: str) -> Any: ...

    def call(self, name: str, arguments: list[Any]) -> Any: ...


@lru_cache(maxsize=4096)
def parse(condition: str) -> ast.expr:
    """Raises `ValueError` for anything but a condition."""
    if len(condition) > MAX_CHARS:
        raise ValueError(f"it is over {MAX_CHARS} characters: split it into a list")
    try:
        tree = ast.parse(f"({condition})", mode="eval").body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise ValueError(f"{condition!r} is not an expression") from error
    for node in ast.walk(tree):
        is_dotted = not isinstance(node, ast.Attribute) or isinstance(node.value, ast.Name)
        is_plain_call = not isinstance(node, ast.Call) or isinstance(node.func, ast.Name)
        if not (isinstance(node, ALLOWED) and is_dotted and is_plain_call):
            raise ValueError(f"a condition can't use {ast.unparse(node) or type(node).__name__}")
    return tree


def any_of(truths: Iterable[Truth]) -> Truth:
    is_open = False
    for truth in truths:
        if truth:
            return True
        is_open |= truth is None
    return None if is_open else False


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def decide(node: ast.expr, names: Names) -> Truth:
    match node:
        case ast.BoolOp(ast.Or(), parts):
            return any_of(decide(part, names) for part in parts)
        case ast.BoolOp(ast.And(), parts):
            return negated(any_of(negated(decide(part, names)) for part in parts))
        case ast.UnaryOp(ast.Not(), inner):
            return negated(decide(inner, names))
    try:
        return bool(evaluate(node, names))
    except Unknown:
        return None


def calculate(node: ast.expr, names: Names) -> Any:
    def number(inner: ast.expr) -> float:
        value = evaluate(inner, names)
        if not isinstance(value, int | float):
            raise Unknown
        return value

    match node:
        case ast.BinOp(left, sign, right):
            return ARITHMETIC[type(sign)](number(left), number(right))
        case ast.UnaryOp(ast.USub(), inner):
            return -number(inner)
        case ast.Compare(left, signs, others):
            values = [evaluate(part, names) for part in (left, *others)]
            steps = zip(signs, values, values[1:], strict=False)
            return all(COMPARISONS[type(sign)](first, second) for sign, first, second in steps)
    return decide(node, names)


def evaluate(node: ast.expr, names: Names) -> Any:
    """A value of another kind than the condition expects, such as a clipped shape, is unknown."""
    try:
        match node:
            case ast.Constant(value):
                pass
            case ast.Name() | ast.Attribute():
                value = names.lookup(name_of(node))
            case ast.Tuple(items) | ast.List(items):
                value = tuple(evaluate(item, names) for item in items)  # type: ignore[assignment]
            case ast.Slice(start, stop, step):
                ends = (part and evaluate(part, names) for part in (start, stop, step))
                value = slice(*ends)  # type: ignore[assignment]
            case ast.Subscript(whole, position):
                value = evaluate(whole, names)[evaluate(position, names)]
            case ast.Call(function, arguments):
                value = names.call(name_of(function), [evaluate(a, names) for a in arguments])
            case _:
                value = calculate(node, names)
    except (TypeError, ValueError, LookupError, ArithmeticError) as error:
        raise Unknown from error
    if value is None:
        raise Unknown
    return value


def name_of(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{name_of(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def names_in(condition: str) -> set[str]:
    """Its values and functions, the latter with `()`."""
    nodes = list(ast.walk(parse(condition)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    inner = {*called, *(node.value for node in nodes if isinstance(node, ast.Attribute))}
    read = (n for n in nodes if isinstance(n, ast.Name | ast.Attribute) and n not in inner)
    return {*map(name_of, read), *(f"{name_of(function)}()" for function in called)}


def truth_of(condition: str, names: Names) -> Truth:
    return decide(parse(condition), names)


def value_of(expression: str, names: Names) -> Any:
    return evaluate(parse(expression), names)
