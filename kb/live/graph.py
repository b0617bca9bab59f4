"""What the source and the live tensors say together about a loss that has no graph."""

import ast
import re
from functools import cached_property

from kb.live.crash import Value
from kb.live.flow import Flow, Trace, starts_a_graph
from kb.live.gradients import cut_off
from kb.live.statements import Statement, name_of, names_read

OPTIMIZER = re.compile(r"optim\.(?!lr_)|\b(?:SGD|Adam\w*|RMSprop|Adagrad|Adadelta|LBFGS)\(")
ZERO = r"tensor\((?:0|0\.0|\[0\]|\[0\.0\])[,)]|zeros\((?:1|\(\)|\[\])(?:\)|, \w+=)"
CONSTANT = re.compile(rf"(?:return|\w+ =) \(?torch\.(?:{ZERO})")
READS_GRADIENT = re.compile(r"\.grad\b")
MOST_CUTS = MOST_STEPS = 12
MOST_CALLS_BACK = 2
Named = tuple[str, Value]


def names_cut_in(statement: Statement) -> list[str]:
    operands = (part for node in ast.walk(statement.node) for part in cut_off(node))
    names = [name for operand in operands for name in names_read(operand, through_detach=True)]
    return [name for name in names if name not in statement.attached] or names


def is_assignment(statement: Statement) -> bool:
    """It binds a new tensor to a name, where `-=` would change the old one."""
    return isinstance(statement.node, ast.Assign) and bool(statement.sets)


def is_update_in_place(statement: Statement) -> bool:
    return bool(READS_GRADIENT.search(statement.text)) and not is_assignment(statement)


def differentiated_in(node: ast.AST) -> list[ast.expr]:
    """What a piece of code wants a gradient for."""
    match node:
        case ast.Call(ast.Attribute(_, "grad") | ast.Name("grad"), given, keywords):
            named = [keyword.value for keyword in keywords if keyword.arg == "inputs"]
            return [*given[1:2], *named]
        case ast.Attribute(whole, "grad"):
            return [whole]
    return []


class Graph:
    """A name or a statement is given as "" if the source was followed and has none."""

    def __init__(self, flow: Flow, failing: Statement) -> None:
        self.flow, self.failing = flow, failing

    @cached_property
    def attached(self) -> Trace:
        return self.flow.trace(self.failing, attached=True, recorded=True)

    @cached_property
    def recorded(self) -> list[Statement]:
        return self.flow.trace(self.failing, recorded=True).statements

    @cached_property
    def models(self) -> list[Named]:
        """Those that ran with gradients on: the one that is trained first, else the largest."""
        running = [statement for statement in self.recorded if not statement.setting.no_grad]
        trained = [name for name, _ in self.optimized]
        found = self.flow.models_in(running)
        return sorted(found, key=lambda pair: (pair[0] not in trained, -(pair[1].trainable or 0)))

    @cached_property
    def optimized(self) -> list[Named]:
        """The models and tensors of the optimizer that would have stepped next."""
        makers = [s for s in self.flow.all if s.sets and OPTIMIZER.search(s.text)]
        later = self.flow.all[self.failing.order : self.failing.order + MOST_STEPS]
        steps = (s for s in later if any(call.endswith(".step") for call in s.calls))
        stepped = [maker for s in steps for maker in makers if set(maker.sets) & set(s.reads)]
        maker = next(iter(stepped or makers * (len(makers) == 1)), None)
        values = ((name, self.flow.value(name, maker)) for name in maker.reads) if maker else ()
        return [(name, v) for name, v in values if v and (v.dtype or v.parameters)]

    @cached_property
    def trainable(self) -> int:
        """How many values can be trained in the next optimizer, or else in the flow's models."""
        values = (value for _, value in self.optimized or self.models)
        return sum(value.trainable or bool(value.requires_grad) for value in values)

    @cached_property
    def derivative(self) -> str:
        """A call of `autograd.grad` on the way, whose result has no graph of its own."""
        # The failing statement counts too if it is in a helper that an earlier one called.
        earlier = [s for s in self.recorded if all(s is not at for _, at in self.flow.stack)]
        helper = self.failing.setting.function
        nesting = [s for _, s in self.flow.stack if s.calls.count(helper) > 1]
        in_helpers = [result for s in earlier + nesting for result in self.flow.results(s)]
        taken = filter(self.takes_a_gradient, [*earlier, *in_helpers])
        return next((s.text for s in taken if "create_graph=True" not in s.text), "")

    def takes_a_gradient(self, at: Statement) -> bool:
        """A bare `grad` may be the user's own helper, whose statements are judged apart."""
        is_torchs = "grad" in at.calls and not self.flow.returns["grad"]
        return is_torchs or any(call.endswith("autograd.grad") for call in at.calls)

    def has_graph(self, name: str, at: Statement) -> bool:
        if value := self.flow.value(name, at):
            return value.has_graph
        models = (v for frame in self.flow.crash.frames for v in frame.variables.values())
        kept = {f"self.{attribute}" for model in models for attribute in model.with_graph}
        return name in kept

    def results_in(self, statements: list[Statement]) -> list[tuple[str, Statement]]:
        named = ((name, s) for s in statements for name in (*s.sets, *s.adds_to))
        return [(name, s) for name, s in named if self.has_graph(name, s)]

    @cached_property
    def with_graph(self) -> str:
        """The nearest result on the way that does have a graph."""
        return next((name for name, _ in self.results_in(self.recorded)), "")

    @cached_property
    def without_grad(self) -> str:
        """The statement under `no_grad` that stands between the loss and all that is trained."""
        blocks = (s for s in self.recorded if s.setting.no_grad and not is_update_in_place(s))
        off = [s for s in blocks if s.attached]  # a chosen action would have no gradient anyway
        if self.flow.crash.grad_enabled and any(at.setting.no_grad for _, at in self.flow.stack):
            return ""  # an `enable_grad` inside has undone it
        if self.optimized and not self.trainable and self.flow.crash.grad_enabled:
            return ""  # with gradients on, there would still be nothing to train
        on = [statement for statement in self.recorded if not statement.setting.no_grad]
        trained = {name for name, value in self.optimized if value.trainable}
        if trained and not trained & {name for name, _ in self.models}:
            for statement in off:
                sources = self.flow.trace(statement).statements
                if trained & {name for name, _ in self.flow.models_in(sources)}:
                    return statement.text
        if last := next(filter(self.swallows_a_graph, off), None):
            return last.text
        if off and not [s for s in self.attached.statements[1:] if not s.setting.no_grad]:
            return off[0].text  # the loss itself was computed there
        if not off or self.results_in(on):
            return ""
        in_forward = any(s.setting.function == "forward" for s in off)
        layers_ran = any(c.startswith("self.") for s in on if s.setting.owner for c in s.calls)
        is_trained = layers_ran if in_forward else any(model.trainable for _, model in self.models)
        return "" if is_trained else off[0].text

    def swallows_a_graph(self, at: Statement) -> bool:
        """It ends a function without gradients that the loss needs one through."""
        if not at.text.startswith("return ") or at not in self.attached.statements:
            return False
        callers = [s for s in self.attached.statements if at in self.flow.results(s)]
        callers = [s for s in callers if not s.setting.no_grad]
        given = ((name, s) for s in callers for name in s.attached if name not in s.sets)
        is_trained = at.setting.owner in {value.type for _, value in self.optimized}
        has_no_other = is_trained and not self.results_in(self.attached.statements)
        return bool(callers) and (has_no_other or any(self.has_graph(*pair) for pair in given))

    def is_a_result(self, name: str, at: Statement, depth: int = 0) -> bool:
        """Whether a name is a model, or holds what a model or a trained tensor gave."""
        if (value := self.flow.value(name, at)) and (value.parameters or value.requires_grad):
            return True
        is_a_layer = at.setting.function == "forward" and name.startswith("self.")
        if name in at.calls and (is_a_layer or name == "self"):
            return True
        origins = self.flow.origins(name, at)
        if not origins and at.setting.function != "forward" and depth < MOST_CALLS_BACK:
            given = self.flow.given_as(name, at)
            return any(self.is_a_result(theirs, call, depth + 1) for theirs, call in given)
        sources = [s for origin in origins for s in self.flow.trace(origin).statements]
        layers_ran = (s for s in sources if s.setting.function == "forward")
        tracked = (
            v.requires_grad for s in sources for n in s.reads if (v := self.flow.value(n, s))
        )
        return any(layers_ran) or any(self.flow.models_in(sources)) or any(tracked)

    @cached_property
    def preparing(self) -> set[Statement]:
        """What the user's helpers do to a trained model's input, which needs no gradient."""
        calls = [s for s in self.recorded if any(m.trainable for _, m in self.flow.models_in([s]))]
        given = ((name, at) for at in calls[:MOST_STEPS] for name in at.reads)
        origins = [s for name, at in given for s in self.flow.origins(name, at)]
        before = (s for origin in origins[:MOST_STEPS] for s in self.flow.trace(origin).statements)
        in_helpers = (s for s in before if s.setting.scope != self.failing.setting.scope)
        return {s for s in in_helpers if not s.setting.owner and not any(self.flow.models_in([s]))}

    @cached_property
    def cut(self) -> str:
        """The nearest statement that takes a model's result off the graph."""
        computing = (s for s in self.recorded if s not in self.preparing and not starts_a_graph(s))
        cuts = [(name, at) for at in computing for name in names_cut_in(at)]
        return next((at.text for name, at in cuts[:MOST_CUTS] if self.is_a_result(name, at)), "")

    @cached_property
    def constant(self) -> str:
        """A zero that the loss is when a branch or a loop, which would compute it, does not run."""
        on = self.attached.statements
        is_reached = any(self.flow.models_in(on)) or self.results_in(on)
        zeros = (s for s in on if CONSTANT.match(s.text) and "requires_grad" not in s.text)
        return next((s.text for s in zeros if is_reached), "")

    @cached_property
    def untracked(self) -> str:
        """A tensor on the way that is optimized or differentiated by, but requires no gradient."""
        nearby = [s for s in self.flow.all if s.setting.scope == self.failing.setting.scope]
        parts = (part for s in nearby for n in ast.walk(s.node) for part in differentiated_in(n))
        wanted = {name_of(node) for part in parts for node in ast.walk(part)}
        wanted |= {name for name, _ in self.optimized}
        tensors = ((name, value) for name, value in self.flow.values.items() if value.dtype)
        return next((n for n, v in tensors if n in wanted and v.requires_grad is False), "")

    @cached_property
    def replaced(self) -> str:
        """The update that put a tensor which requires no gradient in a trained one's place."""
        by_hand = (s for s in self.recorded if s.setting.no_grad and is_assignment(s))
        if update := next((s.text for s in by_hand if READS_GRADIENT.search(s.text)), ""):
            return update
        setters = self.flow.setters[self.untracked]
        if not any("requires_grad" in s.text for s in setters):
            return ""
        updates = (s for s in setters if s.setting.loops and is_assignment(s))
        return next((s.text for s in updates if "requires_grad" not in s.text), "")

    @cached_property
    def unused(self) -> str:
        """A result with a graph, computed beside the loss, that the loss does not use."""
        setting, on = self.failing.setting, set(self.flow.statements)
        before = [s for s in self.flow.all[: self.failing.order] if s not in on]
        beside = [s for s in before[-MOST_STEPS:] if s.setting.scope == setting.scope]
        beside = [s for s in beside if s.setting.loops == setting.loops]
        return next((name for name, _ in self.results_in(beside)), "")
