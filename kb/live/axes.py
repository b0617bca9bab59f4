"""What the source did to the axes of the tensors that reach the failing statement."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from kb.live.flow import Flow
from kb.live.statements import Statement, name_of

JOINING = ("cat", "concat", "concatenate")
POOLING = ("mean", "sum", "max", "amax")
LAYER_MAKERS = ("Linear", "Conv", "LSTM", "GRU", "RNN", "Embedding", "Sequential")
RECURRENT = re.compile(r"\b(?:LSTM|GRU|RNN)\(")
IN_BATCHES = re.compile(r"(?i)loader|batches|batch_?size|for batch|\.split\(|range\(0, .*, ")
RESHAPING = ("view", "reshape")
MAKING = ("ones", "zeros", "full", "rand", "randn", "randint", "arange")
BATCH_SIZE = re.compile(r"(?i)batch_?size|\bbs\b|\bbatch\b")
MEASURED = re.compile(r"\.size\(|\.shape|\blen\(")
MOST_RECENT = 12


def calls_in(statements: Iterable[Statement]) -> Iterator[tuple[str, ast.Call]]:
    for statement in statements:
        for node in ast.walk(statement.node):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                yield node.func.attr, node


def axis_of(call: ast.Call) -> int | None:
    """The first axis that a call names with a number."""
    is_function = isinstance(call.func, ast.Attribute) and name_of(call.func.value) == "torch"
    named = [keyword.value for keyword in call.keywords if keyword.arg in ("dim", "axis")]
    match [*named, *call.args[is_function:]]:
        case [ast.Constant(int(axis)), *_]:
            return axis
        case [ast.UnaryOp(ast.USub(), ast.Constant(int(axis))), *_]:
            return -axis
    return None


def pooled_in(statement: Statement) -> Iterator[int]:
    """A mean or the like removes an axis, and so does `[-1]`."""
    for name, call in calls_in([statement]):
        is_kept = any(keyword.arg == "keepdim" for keyword in call.keywords)
        if name in POOLING and not is_kept and (axis := axis_of(call)) is not None:
            yield axis
    for node in ast.walk(statement.node):
        is_of_sizes = isinstance(node, ast.Subscript) and "shape" in ast.unparse(node.value)
        if isinstance(node, ast.Subscript) and not is_of_sizes:
            parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            yield from (axis for axis, part in enumerate(parts) if ast.unparse(part) == "-1")


def moving_slices(node: ast.AST) -> int:
    """How many axes an index cuts from a start that is no constant."""
    index = node.slice if isinstance(node, ast.Subscript) else None
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    starts = (part.lower for part in parts if isinstance(part, ast.Slice) and part.upper)
    return sum(not isinstance(start, ast.Constant | None) for start in starts)


def is_used(name: str, at: Statement, later: list[Statement]) -> bool:
    """Whether a result is read before another takes its name."""
    for statement in later:
        if name in statement.reads:
            return True
        if name in statement.sets and statement.setting.branches == at.setting.branches:
            return False
    return False


class Axes:
    """A name, an axis or a statement is given as "" if the source was followed and has none."""

    def __init__(self, flow: Flow, failing: Statement) -> None:
        self.flow, self.failing = flow, failing

    def has_run(self, at: Statement) -> bool:
        """Whether it called a layer or a model, which has returned."""
        if any(at is running for _, running in self.flow.stack):
            return False
        makers = (s.text for call in at.calls for s in self.flow.setters[call])
        is_made = any(kind in text for text in makers for kind in LAYER_MAKERS)
        return is_made or any(self.flow.models_in([at]))

    @cached_property
    def recent(self) -> list[Statement]:
        """The flow back to the last layer or model that ran, and no further."""
        found = [self.failing]
        for at in found:
            if not self.has_run(at):
                names = [name for name in at.reads if name not in at.calls]
                before = [s for name in names for s in self.flow.origins(name, at)]
                is_given = set(names) & set(at.setting.parameters) - {"self"}
                if is_given and not any(map(self.has_run, before)):
                    before += self.flow.calls_of(at)
                new = [s for s in dict.fromkeys(before) if s not in found]
                found += new[: MOST_RECENT - len(found)]
        return found

    @cached_property
    def in_forward(self) -> list[Statement]:
        """Those of the flow that are in a model's own methods."""
        models = {s.setting.owner for s in self.flow.all if s.setting.function == "forward"}
        own = (s for s in self.flow.statements if s.setting.owner in models - {""})
        return [s for s in own if s.setting.function != "__init__"]

    @cached_property
    def repeated(self) -> str:
        """A layer of the failing statement that has already run on the way there."""
        earlier = [s for s in self.flow.statements if s.order <= self.failing.order]
        calls = [call for s in earlier if s.setting.scope == self.scope for call in s.calls]
        layers = (name for name, _ in self.flow.models_in([self.failing]))
        return next((name for name in layers if calls.count(name) > 1), "")

    @cached_property
    def skipped(self) -> str:
        """A layer of the running model that is never called, or whose result is never used."""
        setting = self.failing.setting
        own = [s for s in self.flow.all if setting.owner and s.setting.owner == setting.owner]
        read = {name for s in self.flow.all for name in s.reads}
        makers = (s.order for call in self.failing.calls for s in self.flow.setters[call])
        defined = max(makers, default=len(self.flow.all))
        for at in own:
            is_layer = at.sets and any(kind in at.text for kind in LAYER_MAKERS)
            is_defined_earlier = at.setting.function == "__init__" and at.order < defined
            if is_layer and is_defined_earlier and at.sets[0] not in read:
                return at.sets[0]
            is_earlier = at.setting.scope == self.scope and at.order < self.failing.order
            if is_earlier and at.sets and self.has_run(at):
                later = [s for s in own if s.setting.scope == self.scope and s.order > at.order]
                if not any(is_used(name, at, later) for name in at.sets):
                    return at.calls[0] if len(at.calls) == 1 else at.text
        return ""

    @property
    def scope(self) -> tuple[str, str, str]:
        return self.failing.setting.scope

    @cached_property
    def each_round(self) -> list[Statement]:
        """Without the module's statements before its loop, which make the data."""
        loops = {loop for _, at in self.flow.stack for loop in at.setting.loops}
        steps = self.flow.statements
        again = (s for s in steps if not loops or s.setting.function or s.setting.loops)
        return [s for s in again if s.setting.function not in ("__init__", "__getitem__")]

    @cached_property
    def cats(self) -> list[tuple[int | None, Statement]]:
        """Each `cat` of tensors that are listed one by one, with its axis. Nearest first."""
        return [
            (axis_of(call) if call.args[1:] or call.keywords else 0, at)
            for at in self.each_round
            for name, call in calls_in([at])
            if name in JOINING and call.args and isinstance(call.args[0], ast.List | ast.Tuple)
        ]

    @property
    def cat_axis(self) -> int | str:
        return next(("" if axis is None else axis for axis, _ in self.cats), "")

    @property
    def rows_joined(self) -> str:
        """Where tensors were joined along the batch axis: in a model, or in its data."""
        joining = (at for axis, at in self.cats if axis == 0)
        return next(("model" if at in self.in_forward else "data" for at in joining), "")

    @cached_property
    def pool_axis(self) -> int | str:
        return next((axis for at in self.each_round for axis in pooled_in(at)), "")

    @cached_property
    def batch(self) -> str:
        """The statement that unpacked both the inputs and the labels."""
        used = {name for s in self.flow.statements for name in s.reads if name not in s.sets}
        steps = (s for s in self.each_round if s not in self.in_forward and not self.has_run(s))
        pairs = (s for s in steps if len(used & set(s.sets) - set(s.reads)) > 1)
        return next((s.text for s in pairs if s.setting.loops or self.flow.loop_of(s)), "")

    @cached_property
    def outside(self) -> str:
        """The loss's labels, if they are named whole and no round of the loop sets them."""
        call, loops = self.flow.crash.call, set(self.failing.setting.loops)
        target = call.arguments.get("target") if call else None
        for name in self.failing.reads if target and loops else ():
            value = self.flow.value(name, self.failing)
            origins = self.flow.origins(name, self.failing)
            renewed = any(loops & {*s.setting.loops, *self.flow.loop_of(s)} for s in origins)
            if value and origins and not renewed and target and value.shape == target.shape:
                return name
        return ""

    def is_fixed_batch(self, call: ast.Call, is_reshape: bool, at: Statement) -> bool:
        """Whether its first size is a batch size that was not read off a tensor."""
        first = next(iter(call.args), None)
        first = first.elts[0] if isinstance(first, ast.Tuple | ast.List) and first.elts else first
        if isinstance(first, ast.Constant):
            return is_reshape and len(call.args) > 1 and first.value not in (0, 1)
        if not isinstance(first, ast.Name | ast.Attribute):
            return False
        origins = self.flow.origins(name_of(first) or "", at)
        origins += self.flow.calls_of(at) if name_of(first) in at.setting.parameters else []
        is_measured = any(MEASURED.search(origin.text) for origin in origins)
        return bool(BATCH_SIZE.search(ast.unparse(first))) and not is_measured

    @cached_property
    def fixed_batch(self) -> str:
        # Such a slice cuts the data to fit the batch size.
        for at in (s for s in self.each_round if not re.search(r"\[:.*\*", s.text)):
            for name, call in calls_in([at]):
                if name in RESHAPING + MAKING and self.is_fixed_batch(call, name in RESHAPING, at):
                    return at.text
        return ""

    @cached_property
    def by_batch(self) -> bool:
        """Whether what it joins was collected from a loader, or from a model batch by batch."""
        adding = [s for s in self.recent if s.adds_to or " for " in s.text]
        heads = [loop for s in adding for loop in s.setting.loops if isinstance(loop, ast.For)]
        sources = [*(ast.unparse(loop.iter) for loop in heads), *(s.text for s in adding)]
        made = ("DataLoader(" in s.text for s in self.flow.statements)
        return bool(adding) and (any(map(IN_BATCHES.search, sources)) or any(made))

    @cached_property
    def rnn(self) -> list[str]:
        """How a recurrent layer is made, if it is the last layer that ran."""
        ran = (s for s in self.recent if self.has_run(s))
        makers = (m.text for s in ran for call in s.calls for m in self.flow.setters[call])
        return [text for text in makers if RECURRENT.search(text)]

    @property
    def after_rnn(self) -> bool:
        return bool(self.rnn)

    @property
    def bidirectional(self) -> bool:
        return any("bidirectional=" in t and "bidirectional=False" not in t for t in self.rnn)

    def is_mask(self, index: ast.expr, at: Statement) -> bool:
        index = index.operand if isinstance(index, ast.UnaryOp) else index
        value = self.flow.value(name_of(index) or "", at)
        is_named = isinstance(index, ast.Attribute) and "mask" in index.attr
        kinds = ("bool", "int64") if at is self.failing else ("bool",)
        selects = bool(value and value.shape and value.dtype in kinds)
        return isinstance(index, ast.Compare) or is_named or selects

    @cached_property
    def mask(self) -> str:
        """An index that selects rows of just one tensor, in the failing statement or before it."""
        for statements in ([self.failing], [s for s in self.recent if s in self.each_round]):
            parts = ((n, s) for s in statements for n in ast.walk(s.node))
            indexes = ((n.slice, s) for n, s in parts if isinstance(n, ast.Subscript))
            if masks := [ast.unparse(index) for index, s in indexes if self.is_mask(index, s)]:
                break
        lone = [mask for mask in masks if masks.count(mask) == 1]
        is_two_splits = len(lone) == 2 and statements == [self.failing] and "~" not in str(lone)
        return "" if is_two_splits else next(iter(lone), "")

    def is_window(self, node: ast.AST, at: Statement) -> bool:
        """A slice from a moving start, out of data that all the samples share."""
        if not isinstance(node, ast.Subscript) or isinstance(node.value, ast.Subscript):
            return False
        whole = name_of(node.value) or ""
        is_local = at.setting.function == "__getitem__" and not whole.startswith("self.")
        is_local &= any(s.setting.scope == at.setting.scope for s in self.flow.setters[whole])
        return not is_local and moving_slices(node) > 0

    @cached_property
    def crop(self) -> str:
        """A slice that moves along two axes, in the flow or on the way to a dataset's sample."""
        ends = self.flow.returns["__getitem__"] if self.flow.crash.call else []
        samples = (self.flow.trace(end).statements for end in ends)
        near = [*self.flow.statements, *(s for statements in samples for s in statements)]
        return next((s.text for s in near for n in ast.walk(s.node) if moving_slices(n) > 1), "")

    @property
    def made_by(self) -> str:
        """Another model, whose result the running one was given."""
        scopes = {at.setting.scope for _, at in self.flow.stack if at.setting.function == "forward"}
        outside = (s for s in self.recent if s.setting.scope not in scopes and self.has_run(s))
        running = {at.setting.owner for _, at in self.flow.stack}
        models = (pair for s in outside for pair in self.flow.models_in([s]))
        return next((name for name, model in models if model.type not in running), "")

    @cached_property
    def window(self) -> str:
        """In the flow or in a dataset's `__getitem__`."""
        samples = [s for s in self.flow.all if s.setting.function == "__getitem__"]
        # The loop that is running slices batches, not samples.
        running = {loop for _, at in self.flow.stack for loop in at.setting.loops}
        steps = self.flow.statements
        in_own_loop = (s for s in steps if set(s.setting.loops) - running or " for " in s.text)
        near = [*(s for s in in_own_loop if not self.has_run(s)), *samples]
        return next((s.text for s in near for n in ast.walk(s.node) if self.is_window(n, s)), "")
