"""The failing statement and what its names held, in words. They are shown on a miss too."""

import re

from kb.live.crash import Crash, Layer, Value
from kb.live.history import Shaping
from kb.live.statements import read_statements

MOST_FACTS, MOST_SETTINGS, STATEMENT_CHARS = 6, 3, 300
RESHAPING = {"view": "a reshape of", "select": "one slice of", "pool": "a reduction of"}
TELLING = re.compile(r"features|channels|_size$|num_|_dim$|normalized_shape|position")


def failing_statement(crash: Crash) -> str | None:
    """As they wrote it. One of several lines is joined."""
    if not crash.frames or crash.frames[-1].path not in crash.sources:
        return None
    frame, source = crash.frames[-1], crash.sources[crash.frames[-1].path]
    spans = [s.lines for s in read_statements({frame.path: source}) if frame.line in s.lines]
    lines = source.split("\n")[spans[-1].start - 1 : spans[-1].stop - 1] if spans else []
    joined = " ".join(line.partition(" # ")[0].strip() for line in lines)
    return joined.replace("( ", "(").replace(", )", ")").replace(" )", ")")[:STATEMENT_CHARS]


def with_settings(kind: str | None, settings: dict[str, object]) -> str:
    telling = [f"{name}={value}" for name, value in settings.items() if TELLING.search(name)]
    return f"{kind}({', '.join(telling[:MOST_SETTINGS])})" if telling else kind or ""


def of_layer(layer: Layer) -> str:
    weight = f" {layer.weight.dtype} {layer.weight.device}" if layer.weight else ""
    return with_settings(layer.type, dict(layer.settings)) + weight


def of_value(value: Value) -> str | None:
    """None for what has no bearing, such as a module or a function."""
    if value.shape is not None:
        words = [
            str(list(value.shape) or "scalar"),
            value.dtype or "",
            value.device or value.type or "",
        ]
        has_range = value.min is not None and value.shape
        words += [f"from {value.min} to {value.max}"] if has_range else []
        words += ["with NaN or inf"] if value.is_finite is False else []
        return " ".join([*words, *["requires_grad"] * bool(value.requires_grad)])
    if value.parameters:
        kinds = " ".join(("/".join(value.dtypes or ()), "/".join(value.devices or ())))
        frozen = "" if value.trainable else " frozen"
        return f"{with_settings(value.type, dict(value.settings))} {kinds}{frozen}"
    if value.shapes:
        shapes = ", ".join(str(list(shape)) for shape in value.shapes[:MOST_SETTINGS])
        more = ", ..." * (len(value.shapes) > MOST_SETTINGS)
        return f"{value.type} of {value.length}: {shapes}{more} {value.dtype} {value.device}"
    if value.length is not None:
        return f"{value.type} of {value.length} {value.item_type or ''}".rstrip()
    return "None" if value.type == "NoneType" else None if value.value is None else str(value.value)


def origin_of_shape(crash: Crash) -> dict[str, str]:
    """Where an error is about sizes, the last step that made the failing input's."""
    if not (crash.history and re.search("size|shape", crash.message)):
        return {}
    shaping = Shaping(crash.history)
    for step in (shaping.rows, shaping.last):
        if step.kind in RESHAPING and step.before and step.before != shaping.shape:
            axes = f" along axis {', '.join(map(str, step.axes))}" * bool(step.axes)
            shown = f"{RESHAPING[step.kind]} {list(step.before)}{axes}"
            return {f"where {list(shaping.shape)} came from": shown}
    return {}


def facts(crash: Crash) -> dict[str, str]:
    """By name in the statement; then the layer that failed, if the statement does not show it.

    Empty where no tensor, array or model is involved.
    """
    named = crash.frames[-1].named if crash.frames else {}
    given = crash.call.arguments if crash.call else {}
    found = {name: text for name, value in named.items() if (text := of_value(value))}
    found.pop("self", None)
    found = dict(sorted(found.items(), key=lambda item: not named[item[0]].dtype)[:MOST_FACTS])
    layer, shapes = crash.layer, [value.shape or value.shapes for value in named.values()]
    if layer and layer.name and layer.weight and layer.type not in [v.type for v in named.values()]:
        found[f"layer {layer.name}"] = of_layer(layer)
    function = crash.call and crash.call.function
    callee = layer.type if layer and function == "forward" else function
    for name, value in [*given.items()][:2]:
        if (
            value.dtype
            and value.length != 1
            and name != "weight"
            and (value.shape or value.shapes) not in shapes
        ):
            found[f"{callee}'s {name}"] = of_value(value) or ""
    is_involved = any(v.dtype or v.parameters for v in [*named.values(), *given.values()])
    return found | origin_of_shape(crash) if is_involved else {}
