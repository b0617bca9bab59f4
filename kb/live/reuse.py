"""How a `backward` comes to a graph that an earlier one has been through."""

import ast
import re
from collections.abc import Iterator
from functools import cached_property

from kb.live.graph import Graph
from kb.live.statements import Statement

KEEPS_THE_GRAPH = re.compile(r"(?:retain|create)_graph=True")
UPDATES = re.compile(r"\.step\(|\.data(?: ?[-+]?= |\.(?:add|sub)_\()")
OF_ONE_NAME = re.compile(r"(?:[\w.]+\.scale\()?([\w.]+)\)?\.backward\(")
IS_UNSET = re.compile(r"(self\.\w+) is None")
MOST_OTHER_BACKWARDS, MOST_TRACED = 6, 12


def may_both_run(one: Statement, other: Statement) -> bool:
    """Not if they are on the two sides of one `if`."""
    sides = dict(one.setting.branches)
    return all(sides.get(node, side) == side for node, side in other.setting.branches)


def updates_weights(statement: Statement) -> bool:
    return bool(UPDATES.search(statement.text)) or statement.setting.no_grad


def fills_a_cache(statement: Statement) -> bool:
    """It sets an attribute only while that is unset, so its result is computed once."""
    tests = (node.test for node, _ in statement.setting.branches if isinstance(node, ast.If))
    unset = (found[1] for test in tests if (found := IS_UNSET.fullmatch(ast.unparse(test))))
    return any(name in statement.sets for name in unset)


class Reuse:
    """A name or a statement is given as "" if the source was followed and has none."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.flow, self.failing = graph, graph.flow, graph.failing
        self.loops = {loop for _, at in self.flow.stack for loop in at.setting.loops}

    def frees_the_graph(self, at: Statement) -> bool:
        goes_back = ".backward(" in at.text or self.graph.takes_a_gradient(at)
        return goes_back and not KEEPS_THE_GRAPH.search(at.text)

    def is_tracked(self, statement: Statement) -> bool:
        """Whether its result comes from a model or from a tensor that requires a gradient."""
        sources = self.flow.trace(statement, attached=True, recorded=True).statements
        on = [s for s in sources if not s.setting.no_grad]
        values = (self.flow.value(name, s) for s in on for name in s.attached)
        layers = (s for s in on if s.setting.function == "forward" and "self." in s.text)
        return any(v and (v.trainable or v.requires_grad) for v in values) or any(layers)

    def holds_graph(self, name: str, at: Statement) -> bool:
        """By the source, where the value is gone or is a container of containers."""
        value = self.flow.value(name, at)
        if value and value.is_leaf is not None:
            return value.has_graph
        return self.graph.has_graph(name, at) or self.is_tracked(at)

    def runs_a_model(self, at: Statement) -> bool:
        """With gradients on, and leaving its result on the graph."""
        trained = (name for name, model in self.flow.models_in([at]) if model.trainable)
        return not at.setting.no_grad and any(name in at.attached for name in trained)

    def is_before_the_loop(self, statement: Statement) -> bool:
        is_outside = self.failing.setting.function == "closure" != statement.setting.function
        if fills_a_cache(statement) or (is_outside and not statement.setting.function):
            return True
        stack = [at.setting for _, at in self.flow.stack]
        scopes = [setting.scope for setting in stack]
        if statement.setting.scope not in scopes:
            return statement.setting.function in ("", "__init__")
        inner = stack[scopes.index(statement.setting.scope) :]
        around = {loop for setting in inner for loop in setting.loops}
        return not around <= set(statement.setting.loops)

    @cached_property
    def carried(self) -> str:
        """A result of one round that the next round's loss is computed from."""
        links = self.graph.attached.carried
        over = [(name, at) for name, at, loops in links if not loops or loops & self.loops]
        for name, at in list(dict.fromkeys(over))[:MOST_TRACED]:
            if not fills_a_cache(at) and self.holds_graph(name, at) and self.is_tracked(at):
                return name
        return ""

    @cached_property
    def before_loop(self) -> str:
        """A result that every round uses, and that was computed once."""
        on = self.graph.attached.statements
        results = self.graph.results_in([s for s in on if s.attached])  # not an empty list
        # A cache of tuples or dictionaries does not show its tensors' graphs.
        cached = (s for s in on if s.adds_to or " for " in s.text)
        results += [(n, s) for s in cached if self.runs_a_model(s) for n in s.adds_to or s.sets]
        renewed = {name for name, at in results if not self.is_before_the_loop(at)}
        once = (name for name, _ in results if name not in renewed)
        return next(once, "") or next(self.kept_from_the_start(), "")

    def kept_from_the_start(self) -> Iterator[str]:
        """A result that a model made in `__init__`, and that is read from outside it."""
        text = "\n".join(statement.text for statement in self.graph.attached.statements)
        for name, setters in list(self.flow.setters.items()):
            is_made_once = setters and all(s.setting.function == "__init__" for s in setters)
            is_read = name.startswith("self.") and name.removeprefix("self") in text
            if is_made_once and is_read and self.graph.has_graph(name, setters[0]):
                yield name

    @cached_property
    def shared(self) -> str:
        """A result that another `backward` of the same round has already gone through."""
        for other in self.other_backwards()[:MOST_OTHER_BACKWARDS]:
            theirs = set(self.flow.trace(other, attached=True, recorded=True).statements)
            both = [s for s in self.graph.attached.statements if s in theirs]
            results = self.graph.results_in(both)
            if names := [name for name, at in results if not self.outlives_an_update(at)]:
                return names[0]
            is_beside = other.setting.scope == self.failing.setting.scope
            stored = any(self.flow.setters[self.carried]) and not self.failing.setting.loops
            if is_beside and stored and any(map(self.runs_a_model, both)):
                return self.carried
        if " for " in self.failing.text and self.graph.with_graph:
            return self.graph.with_graph
        return self.before_loop if self.only_differentiates() else ""

    @cached_property
    def spent(self) -> str:
        """The failing loss itself, if it has been through a `backward` since it was computed."""
        return self.spent_in_a_helper() or self.spent_here()

    def spent_in_a_helper(self) -> str:
        """A function that runs `backward` on a loss, and then returns it."""
        for at in self.graph.attached.statements:
            before = self.flow.all[max(at.order - MOST_TRACED, 0) : at.order]
            beside = (s for s in before if s.setting.scope == at.setting.scope)
            for other in beside if at.text.startswith("return ") else ():
                found = self.frees_the_graph(other) and OF_ONE_NAME.match(other.text)
                if found and found[1] in at.attached and other is not self.failing:
                    return found[1]
        return ""

    def spent_here(self) -> str:
        found = OF_ONE_NAME.match(self.failing.text)
        makers = self.flow.origins(found[1], self.failing) if found else []
        if not (found and makers):
            return ""
        made = max(statement.order for statement in makers)
        since = (s for s in self.other_backwards() if s.order > made)
        scope = self.failing.setting.scope
        others = (OF_ONE_NAME.match(s.text) for s in since if s.setting.scope == scope)
        # A notebook's cell can be run again without the one that computed the loss.
        is_apart = all(s.setting.path != self.failing.setting.path for s in makers)
        is_rerun = is_apart and not self.failing.setting.function and not self.loops
        is_rerun |= found[1] == self.before_loop and not self.flow.loop_of(makers[0])
        return found[1] if is_rerun or any(o and o[1] == found[1] for o in others) else ""

    def other_backwards(self) -> list[Statement]:
        failing = self.failing
        others = (s for s in self.flow.all if s is not failing and self.frees_the_graph(s))
        earlier = (
            s for s in others if s.setting.scope != failing.setting.scope or s.order < failing.order
        )
        found = [s for s in earlier if may_both_run(s, failing)]
        # A helper that runs `backward` may have been called before, with another loss.
        for caller in self.flow.calls_of(failing) if failing.setting.parameters else []:
            calls = self.flow.callers[failing.setting.function]
            beside = (s for s in calls if s.setting.scope == caller.setting.scope)
            found += [s for s in beside if s.order < caller.order and may_both_run(s, caller)]
        return found

    def outlives_an_update(self, at: Statement) -> bool:
        """It is computed only once, before a loop in which weights change."""
        repeated = self.loops - set(at.setting.loops)
        body = (s for s in self.flow.all if repeated.intersection(s.setting.loops))
        is_near = at.setting.function in ("", "__init__", self.failing.setting.function)
        is_in_a_round = self.loops.intersection((*at.setting.loops, *self.flow.loop_of(at)))
        is_once = (is_near and not is_in_a_round and self.is_before_the_loop(at)) or fills_a_cache(
            at
        )
        return is_once and any(map(updates_weights, body))

    def only_differentiates(self) -> bool:
        """Its loop goes over the parts of one result, with no update between them."""
        loops = self.failing.setting.loops[-1:]
        body = [s for s in self.flow.all if loops and loops[0] in s.setting.loops]
        if any(map(self.outlives_an_update, self.flow.setters[self.before_loop][-1:])):
            return False
        return bool(body) and not any(map(updates_weights, body))

    @cached_property
    def feeds_backward(self) -> bool:
        """Whether the failing statement's result goes into a loss."""
        backwards = [s for s in self.flow.all if ".backward(" in s.text][:MOST_OTHER_BACKWARDS]
        in_model = self.failing.setting.function == "forward" and self.failing.sets
        flows = (self.flow.trace(statement).statements for statement in backwards)
        return bool(in_model) or any(self.failing in statements for statements in flows)

    @cached_property
    def stepped(self) -> str:
        """An optimizer's step between a forward pass of this round and the failing statement."""
        setting = self.failing.setting
        own = [s for s in self.graph.attached.statements if s.setting.scope == setting.scope]
        inside = [s for s in own if set(setting.loops) <= set(s.setting.loops)]
        start = min((at.order for _, at in self.graph.results_in(inside)), default=None)
        between = self.flow.all[start : self.failing.order] if start is not None else []
        return next((s.text for s in between if any(c.endswith(".step") for c in s.calls)), "")
