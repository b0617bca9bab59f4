"""Follow the failing statement's values back through the user's source.

A traceback shows where a value was used. Its cause is often where the value was made, in a call
that has since returned. Names are followed as written, so an alias can hide a step.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from kb.live.crash import Crash, OwnFrame, Value
from kb.live.statements import Statement, names_read, read_statements

MOST_STEPS, MOST_CALLERS = 150, 4
NEW_LEAF = (".detach().requires_grad_()", ".detach().requires_grad_(True)")
LOSS_FROM = {"fit": "training_step", "train": "compute_loss"}  # what a trainer's method calls


def is_custom_backward(statement: Statement) -> bool:
    return statement.setting.function == "backward" and statement.setting.parameters[:1] == ("ctx",)


def starts_a_graph(statement: Statement) -> bool:
    """Its result is a new leaf, so what came before has no bearing on gradients."""
    return bool(statement.sets) and statement.text.endswith(NEW_LEAF)


@dataclass
class Trace:
    """The statements that lead to one statement, nearest first."""

    statements: list[Statement]
    # Names set in the round before, with the loops that repeat: none if an object keeps the value.
    carried: list[tuple[str, Statement, set[object]]] = field(default_factory=list)


class Flow:
    def __init__(self, crash: Crash) -> None:
        self.crash = crash
        self.all = read_statements(crash.sources)
        placed = ((frame, self.statement_at(frame)) for frame in crash.frames)
        self.stack = [(frame, statement) for frame, statement in placed if statement]
        self.setters: dict[str, list[Statement]] = defaultdict(list)
        self.callers: dict[str, list[Statement]] = defaultdict(list)
        self.returns: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.all:
            for name in (*statement.sets, *statement.adds_to):
                self.setters[name].append(statement)
            for name in statement.calls:
                self.callers[name.rpartition(".")[2]].append(statement)
            # A custom Function's `backward` is not what `loss.backward()` returns.
            if statement.text.startswith("return ") and not is_custom_backward(statement):
                self.returns[statement.setting.function].append(statement)

    def statement_at(self, frame: OwnFrame) -> Statement | None:
        holding = (s for s in self.all if s.setting.path == frame.path and frame.line in s.lines)
        # Of several on one line, it is the one that makes the failing call.
        called = f".{self.crash.call.function}" if self.crash.call else "\0"
        return max(
            holding, key=lambda s: (any(c.endswith(called) for c in s.calls), s.order), default=None
        )

    @property
    def failing(self) -> Statement | None:
        is_last = self.stack and self.stack[-1][0] is self.crash.frames[-1]
        return self.stack[-1][1] if is_last else None

    @property
    def is_guarded(self) -> bool | None:
        """Whether the script reached the failing statement through `if __name__ == ...`."""
        if not self.stack:
            return None
        branches = (node for node, _ in self.stack[0][1].setting.branches)
        return any(isinstance(n, ast.If) and "__name__" in ast.unparse(n.test) for n in branches)

    def frame_of(self, statement: Statement) -> OwnFrame | None:
        scope = statement.setting.scope
        return next((f for f, at in reversed(self.stack) if at.setting.scope == scope), None)

    def value(self, name: str, at: Statement) -> Value | None:
        """What a name holds now. A call that has returned has no variables left."""
        frame, setting = self.frame_of(at), at.setting
        if frame and name in (known := frame.variables | frame.named):
            return known[name]
        is_local = setting.function and any(
            s.setting.scope == setting.scope for s in self.setters[name]
        )
        if (is_local or name in setting.parameters) and not name.startswith("self."):
            return None
        return next((f.variables[name] for f in self.crash.frames if name in f.variables), None)

    def origins(self, name: str, at: Statement, trace: Trace | None = None) -> list[Statement]:
        """The statements that may have given a name the value that it has here."""
        setting, trace = at.setting, trace or Trace([])
        own = [s for s in self.setters[name] if s.setting.scope == setting.scope]
        found, last = [], None
        for statement in reversed([s for s in own if s.order < at.order]):
            found.append(statement)
            if name in statement.sets and set(statement.setting.branches) <= set(setting.branches):
                last = statement
                break
        sure_loops = {*last.setting.loops, *self.loop_of(last)} if last else set()
        repeated = set[object](setting.loops) - sure_loops
        in_loop = [s for s in own if repeated.intersection(s.setting.loops)]
        again = [s for s in in_loop if s.order >= at.order or name in s.adds_to][-1:]
        if any(name in s.sets for s in in_loop) and again and name not in again[0].sets:
            again = []  # a list that is emptied in the loop
        trace.carried += [(name, statement, repeated) for statement in again]
        if last and (setting.function or name in at.sets):
            return found + again
        elsewhere = self.set_elsewhere(name, at)
        if name.startswith("self.") or any(name in s.adds_to for s in elsewhere):
            trace.carried += [(name, s, set()) for s in self.kept(name, [*own, *elsewhere])]
        return found + again + elsewhere

    def set_elsewhere(self, name: str, at: Statement) -> list[Statement]:
        """An attribute's setters in its class; a global's last value, and what adds to it."""
        setting, setters = at.setting, self.setters[name]
        if name.startswith("self."):
            return [s for s in setters if s.setting.owner == setting.owner]
        if name in setting.parameters:
            return []
        others = [s for s in setters if s.setting.scope != setting.scope]
        with_own = {s.setting.scope for s in others if name in (*s.sets, *s.setting.parameters)}
        adding = [s for s in others if name in s.adds_to and s.setting.scope not in with_own]
        return [s for s in others if not s.setting.function][-1:] + adding

    def kept(self, name: str, setters: list[Statement]) -> list[Statement]:
        """Those that leave a value for the next call to find. Not in a list that is emptied."""
        later = [s for s in setters if s.setting.function != "__init__"]
        later = [s for s in later if s.setting.function or s.setting.loops]
        is_list = any(name in s.adds_to for s in later)
        resets = (s.setting.function for s in later if name in s.sets)
        return [] if is_list and any(not f or self.callers[f] for f in resets) else later

    def loop_of(self, head: Statement) -> tuple[object, ...]:
        """The loop that a `for` line opens, in which its variable is new each round."""
        body = self.all[head.order + 1 : head.order + 2]
        opened = [s.setting.loops[len(head.setting.loops) :] for s in body]
        return opened[0] if opened and head.sets else ()

    def classes_of(self, name: str, at: Statement) -> set[str]:
        if name == "self":
            return {at.setting.owner}
        value = self.value(name, at)
        made_by = {call for statement in self.setters[name] for call in statement.calls}
        return {value.type} if value and value.type else made_by

    def results(self, at: Statement) -> Iterator[Statement]:
        """The `return` statements of the user's functions and models that it calls."""
        handed_on = (name for name in at.reads if name in self.returns)  # to be called later
        for call in dict.fromkeys([*at.calls, *handed_on]):
            whole, _, last = call.rpartition(".")
            yield from (s for s in self.returns[last] if bool(whole) == bool(s.setting.owner))
            yield from self.returns[LOSS_FROM[last]] if whole and last in LOSS_FROM else ()
            classes = self.classes_of(call, at)
            yield from (s for s in self.returns["forward"] if s.setting.owner in classes)

    def results_so_far(self, at: Statement) -> list[Statement]:
        """Of a statement that is still running, only the calls in the arguments have returned."""
        results = list(self.results(at))  # outer calls first
        if all(at is not statement for _, statement in self.stack[:-1]):
            return results
        running = {statement.setting.scope for _, statement in self.stack}
        places = [n for n, result in enumerate(results) if result.setting.scope in running]
        return results[places[-1] + 1 :] if places else []

    def calls_of(self, at: Statement) -> list[Statement]:
        """The statements that gave this one's function its arguments."""
        scopes = [statement.setting.scope for _, statement in self.stack]
        if at.setting.scope in scopes:
            return [s for _, s in self.stack[: scopes.index(at.setting.scope)][-1:]]
        return self.callers[at.setting.function]

    def given_as(self, parameter: str, at: Statement) -> Iterator[tuple[str, Statement]]:
        """The names in what its function's callers pass for a parameter."""
        function, names = at.setting.function, [n for n in at.setting.parameters if n != "self"]
        for caller in self.calls_of(at)[:MOST_CALLERS] if parameter in names else []:
            for node in ast.walk(caller.node):
                if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(function):
                    given = node.args[names.index(parameter) :][:1]
                    given += [word.value for word in node.keywords if word.arg == parameter]
                    yield from ((n, caller) for part in given for n in names_read(part, True))

    def trace(self, start: Statement, attached: bool = False, recorded: bool = False) -> Trace:
        """`attached` stops at `detach` and the like, `recorded` where recording began."""
        trace, entered = Trace([start]), set()
        for at in trace.statements:
            if recorded and (at.setting.no_grad or starts_a_graph(at)):
                continue
            names = at.attached if attached else at.reads
            before = [origin for name in names for origin in self.origins(name, at, trace)]
            results = self.results_so_far(at) if names else []
            entered |= {result.setting.scope for result in results}
            if at.setting.scope not in entered and set(names) & set(at.setting.parameters):
                before += self.calls_of(at)
            new = [s for s in dict.fromkeys(before + results) if s not in trace.statements]
            trace.statements += new[: max(MOST_STEPS - len(trace.statements), 0)]
        return trace

    @cached_property
    def statements(self) -> list[Statement]:
        return self.trace(self.failing).statements if self.failing else []

    @cached_property
    def values(self) -> dict[str, Value]:
        """The tensors and models on the way, nearest first."""
        found: dict[str, Value] = {}
        for statement in self.statements:
            for name in statement.reads:
                if (value := self.value(name, statement)) and (value.dtype or value.parameters):
                    found.setdefault(name, value)
        return found

    def models_in(self, statements: list[Statement]) -> Iterator[tuple[str, Value]]:
        """Those that are called, each with the first tensor that it is given."""
        for at in statements:
            given = [v for name in at.reads if name not in at.sets and (v := self.value(name, at))]
            tensors = [value for value in given if value.shape is not None]
            # Of a batch that is a dictionary or a tuple, labels have the fewest axes.
            tensors += [Value(shape=max(v.shapes, key=len)) for v in given if v.shapes]
            first = next(iter(tensors), None)
            for name in (call.removesuffix(".forward") for call in at.calls):
                if (value := self.value(name, at)) and value.parameters:
                    yield name, value.model_copy(update={"input": first})
