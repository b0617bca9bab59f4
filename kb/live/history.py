"""How the failing call's input came by its shape, from the autograd graph behind it.

The source says what might have run. The graph says what did, but only where gradients were on.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kb.live.crash import History, Operation

KINDS = {
    "view": ("View", "UnsafeView", "ReshapeAlias"),
    "linear": ("Addmm", "Mm"),
    "convolution": ("Convolution",),
    "embedding": ("Embedding",),
    # A recurrent layer that is not fused splits its gates, step by step.
    "recurrent": ("MkldnnRnnLayer", "CudnnRnn", "UnsafeSplit"),
    "cat": ("Cat",),
    "stack": ("Stack",),
    "select": ("Select", "Unbind"),
    "slice": ("Slice", "Split", "SplitWithSizes"),
    "index": ("Index", "IndexSelect", "Gather"),
    "pool": ("Mean", "Sum", "Max", "Amax"),
    "transpose": ("T", "Transpose", "Permute"),
    "repeat": ("Repeat", "Expand"),
    "squeeze": ("Squeeze",),
    "unsqueeze": ("Unsqueeze",),
}
KIND_OF = {name: kind for kind, names in KINDS.items() for name in names}


@dataclass(frozen=True)
class Step:
    kind: str = ""
    before: tuple[int, ...] | None = None
    axes: tuple[int, ...] = ()
    weight: tuple[int, ...] | None = None

    @classmethod
    def from_operation(cls, operation: Operation) -> "Step":
        kind, axes = KIND_OF[operation.name], operation.axes
        if kind == "linear" and not operation.weight:
            kind = "product"
        if operation.name == "Permute":
            axes = tuple(axis for axis, origin in enumerate(axes) if origin % len(axes) != axis)
        if operation.before:
            axes = tuple(axis % len(operation.before) for axis in axes)
        return cls(
            kind, operation.before, (0, 1) if operation.name == "T" else axes, operation.weight
        )

    def changes(self, rows: int) -> bool:
        """Whether the first axis that it gave is another than the one that it was given."""
        if self.kind in ("select", "pool", "cat", "stack", "unsqueeze", "transpose"):
            return 0 in self.axes
        return self.kind == "recurrent" or bool(self.before and self.before[0] != rows)


def is_one_linear(outer: Step, middle: Step, inner: Step) -> bool:
    """A Linear folds all axes but the last into one, and unfolds them afterwards."""
    if (outer.kind, middle.kind, inner.kind) != ("view", "linear", "view"):
        return False
    folded, whole = outer.before or (), inner.before or ()
    return len(folded) == 2 < len(whole) and folded[0] == math.prod(whole[:-1])


def as_written(steps: list[Step]) -> Iterator[Step]:
    """Without what layers do inside. It ends at a recurrent one, which differs by release."""
    while steps:
        inside = next((s for s in steps if s.kind not in ("transpose", "cat", "stack")), Step())
        if inside.kind == "recurrent" and (steps[0].kind != "transpose" or 0 in steps[0].axes):
            yield Step("recurrent")
            return
        if len(steps) >= 3 and is_one_linear(*steps[:3]):
            yield Step("linear", steps[2].before, weight=steps[1].weight)
            steps = steps[3:]
        else:
            yield steps[0]
            steps = steps[1:]


class Shaping:
    """An operation is named by its kind, or is "" if the graph shows none."""

    def __init__(self, history: History) -> None:
        known = [Step.from_operation(one) for one in history.operations if one.name in KIND_OF]
        self.shape, self.steps = history.shape, list(as_written(known))

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(step.kind for step in self.steps)

    @property
    def last(self) -> Step:
        return next(iter(self.steps), Step())

    @cached_property
    def rows(self) -> Step:
        """The latest that made the first axis what it is."""
        return next((s for s in self.steps if self.shape and s.changes(self.shape[0])), Step())

    @property
    def pool(self) -> Step:
        """The latest that removed an axis."""
        return next((step for step in self.steps if step.kind in ("pool", "select")), Step())

    @property
    def layer(self) -> Step:
        """The latest layer that ran."""
        return next((s for s in self.steps if s.weight or s.kind == "recurrent"), Step())
