"""The names that a condition may use for what was seen in the crashed process."""

import builtins
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from kb.conditions.live_names import OF_AXES, OF_REUSE
from kb.conditions.values import Size
from kb.live.axes import Axes
from kb.live.crash import Crash, History, Layer, Value
from kb.live.flow import Flow
from kb.live.graph import Graph
from kb.live.history import Shaping
from kb.live.order import Order
from kb.live.reuse import Reuse

SHORTEST_TYPO = 4
TAKES = ("in_features", "in_channels", "input_size")
GIVES = ("out_features", "out_channels", "embedding_dim", "hidden_size")


def slips_of(name: str) -> Iterator[str]:
    """With one letter left out, or two swapped. Another first or last letter makes another name."""
    for place in range(1, len(name)):
        if name[place].isalpha() and (place < len(name) - 1 or name[place] == name[place - 1]):
            yield name[:place] + name[place + 1 :]
        if name[place - 1 : place + 1].isalpha():
            yield name[: place - 1] + name[place] + name[place - 1] + name[place + 1 :]


def meant_by(typed: str, names: list[str]) -> str:
    slips = set(slips_of(typed)) if SHORTEST_TYPO <= len(typed) <= 80 else None
    near = (n for n in [*names, *dir(builtins)] if n != typed and abs(len(n) - len(typed)) <= 1)
    return next((n for n in near if slips and (n in slips or typed in slips_of(n))), "")


def width_of(layer: Layer | None, part: str) -> int:
    """The features or channels that it takes or gives. 0 if there is no such layer or setting."""
    settings = layer.settings if layer else {}
    names = (*(TAKES if part == "takes" else GIVES), "num_features", "normalized_shape")
    size = next((settings[name] for name in names if settings.get(name)), 0)
    is_doubled = part == "gives" and bool(settings.get("bidirectional"))
    return int(size[-1] if isinstance(size, tuple) else size) * (1 + is_doubled)


def of_layer(layer: Layer | None, part: str) -> Any:
    if layer is None:
        return None
    if part in ("dtype", "device", "requires_grad"):
        return getattr(layer.weight, part, None)
    if part == "input":
        return layer.input and layer.input.shape
    name = f"{layer.type} {layer.name}" if layer.name[:1].isdigit() else layer.name  # in Sequential
    return {"name": name or layer.type, "type": layer.type, **layer.settings}.get(part)


class Live:
    """None stands for unknown."""

    def __init__(self, crash: Crash) -> None:
        self.crash = crash

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.crash)

    @cached_property
    def graph(self) -> Graph | None:
        """Inside a custom Function's `backward`, it is that of the call which set this off."""
        if not self.flow.failing:
            return None
        outer = [at for _, at in self.flow.stack if at.setting.parameters[:1] != ("ctx",)]
        is_inside = outer and self.flow.failing.setting.function == "backward"
        return Graph(self.flow, outer[-1] if is_inside else self.flow.failing)

    @cached_property
    def reuse(self) -> Reuse | None:
        return Reuse(self.graph) if self.graph else None

    @cached_property
    def axes(self) -> Axes | None:
        return Axes(self.flow, self.flow.failing) if self.flow.failing else None

    @cached_property
    def shaping(self) -> Shaping:
        return Shaping(self.crash.history or History(shape=(), operations=()))

    @cached_property
    def swapped(self) -> str | None:
        return Order(self.flow).swapped if self.flow.failing else None

    def searched(self, search: str) -> str | None:
        """The code that `in_flow` or its like looks in. None if it could not be followed."""
        if search == "in_source":
            return self.source_text or None
        if search == "in_flow" or self.axes is None:
            return self.flow_text or None
        statements = self.axes.recent if search == "in_recent" else self.axes.in_forward
        return "\n".join(statement.text for statement in statements)

    @cached_property
    def flow_text(self) -> str:
        return "\n".join(statement.text for statement in self.flow.statements)

    @cached_property
    def source_text(self) -> str:
        return "\n".join(statement.text for statement in self.flow.all)

    @cached_property
    def named_model(self) -> tuple[str | None, Value | None]:
        """The one that is running, or else the one whose result the failing line uses."""
        if self.crash.model and self.crash.model.parameters:
            return self.crash.model.type, self.crash.model
        called = [
            *(self.graph.models if self.graph else []),
            *self.flow.models_in(self.flow.statements),
        ]
        handed = ((name, value) for name, value in self.flow.values.items() if value.parameters)
        return next(iter(called), None) or next(handed, (None, None))

    @cached_property
    def arguments(self) -> dict[str, Value]:
        call, layer = self.crash.call, self.crash.layer
        found = call.passed | call.arguments if call else {}
        tensors = [value for value in (call.arguments if call else {}).values() if value.dtype]
        usual = {"input": layer and layer.input, "weight": layer and layer.weight}
        usual |= dict(zip(("input", "other"), tensors, strict=False))
        own = {name: value for name, value in usual.items() if value}
        return found | own | (call.arguments if call else {})

    def of_line(self, part: str) -> Any:
        if not self.crash.frames:
            return None
        named = self.crash.frames[-1].named
        tensors = {name: value for name, value in named.items() if value.shape is not None}
        if part == "types":
            return tuple(value.type for value in named.values()) or None
        if part == "names":
            return tuple(tensors) or None
        return tuple(getattr(v, part[:-1]) or () for v in tensors.values()) or None

    def of_flow(self, part: str) -> Any:
        if part == "shapes":
            return tuple(v.shape for v in self.flow.values.values() if v.shape is not None) or None
        if part == "is_guarded":
            return self.flow.is_guarded
        if part == "swapped":
            return self.swapped
        if part == "optimized":
            return self.graph and tuple(name for name, _ in self.graph.optimized)
        reader = self.axes if part in OF_AXES else self.reuse if part in OF_REUSE else self.graph
        return getattr(reader, part, None)

    def of_history(self, part: str) -> Any:
        step, _, detail = part.partition("_")
        found = getattr(self.shaping, step)
        return getattr(found, detail) if detail else found

    def of_model(self, part: str) -> Any:
        name, model = self.named_model
        if model is None or part == "name":
            return name
        if part == "fitting_table":
            greatest = self.lookup("input.max") or 0
            return min((rows for rows in self.crash.tables if rows > greatest), default=0)
        if part == "input":
            return model.input and model.input.shape
        return getattr(model, part) if part in Value.model_fields else model.settings.get(part)

    def gets_data(self) -> bool | None:
        """Whether the running layer has its model's input, and not what another layer gave."""
        layer, model = self.crash.layer, self.crash.model
        if not (layer and layer.input):
            return None
        is_given = model and model.input and model.input.shape == layer.input.shape
        is_computed = layer.input.has_graph
        if self.axes and not self.crash.grad_enabled:
            is_computed = any(map(self.axes.has_run, self.axes.recent))
        return bool(self.crash.previous is None or is_given) and not is_computed

    def lookup(self, name: str) -> Any:
        crash, (whole, _, part) = self.crash, name.partition(".")
        match whole:
            case "layer" if part == "is_first":
                return crash.layer and crash.previous is None
            case "layer" | "previous" | "next" if part in ("takes", "gives"):
                return width_of(getattr(crash, whole), part)
            case "layer" if part == "gets_data":
                return self.gets_data()
            case "layer" | "previous" | "next":
                return of_layer(getattr(crash, whole), part)
            case "model" | "line" | "flow" | "history":
                return getattr(self, f"of_{whole}")(part)
            case "gpu":
                size = crash.gpu.get(part)
                return size if size is None or part == "count" else Size(size)
            case "call":
                return crash.call and crash.call.function
            case "grad":
                return getattr(crash, f"grad_{part}")
            case "autocast":
                return crash.autocast
        return getattr(self.arguments.get(whole), part, None)

    def call(self, name: str, text: str) -> Any:
        """Such as `shape_of("labels")`."""
        if name == "typo_of":
            return meant_by(text, self.crash.names)
        named = self.crash.frames[-1].named if self.crash.frames else {}
        return getattr((named | self.arguments).get(text), name.removesuffix("_of"), None)
