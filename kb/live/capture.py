"""Describe a crash from inside its process: the failing call, the layer, the model and the code.

One file for Python 3.8 or newer that needs only the standard library, since it runs in the user's
Python. It has four parts:
1. `Reader` summarises a value. It runs none of the user's code and copies no tensor.
2. `describe` reads an exception's frames. `docs/live.md` lists what it keeps.
3. `watch` waits for a crash. A `sitecustomize` module calls it when Python starts.
4. `prepare` and `collect` are for the process that starts the watched command.
"""

# Only modules that Python has loaded at start-up: another might hide a user's file of its name.
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Callable, Dict, Iterator, Tuple

    Json = Dict[str, Any]
    Step = Tuple[FrameType, int]  # a frame, and the line that it was on

SECONDS = 2.0
MOST_LINKS, MOST_FRAMES, MOST_OWN_FRAMES, MOST_REPORTS = 3, 60, 6, 5
MOST_VARIABLES, MOST_ITEMS, MOST_LAYERS, MOST_SETTINGS = 60, 512, 20_000, 24
MOST_ELEMENTS = 20_000_000  # of a tensor whose least and greatest are read
MOST_SORTED = 100_000  # of one whose different values are counted, which takes a copy
MOST_NODES, MOST_OPERATIONS = 200, 16
MESSAGE_CHARS, LINE_CHARS, SOURCE_CHARS = 4000, 300, 200_000
PLAIN = (bool, int, float, type(None))
MODEL_SETTINGS = (
    *("vocab_size", "max_position_embeddings", "n_positions", "type_vocab_size", "hidden_size"),
    *("pad_token_id", "image_size", "num_channels", "is_encoder_decoder", "num_labels"),
)
MAIN_INPUTS = ("input_ids", "pixel_values", "input_values", "input_features", "inputs_embeds")
# These print an exception and end a worker or the program, so it never reaches Python's own hook.
HANDS_OVER = (
    *("torch._utils", "torch.multiprocessing.spawn", "multiprocessing.", "multiprocess."),
    *("concurrent.futures.process", "hydra._internal"),
)
STANDARD_LIBRARY = os.path.dirname(os.__file__)
# The last two are code that a library writes into a temporary folder.
IN_A_LIBRARY = ("-packages" + os.sep, os.sep + "torch_geometric.nn.", os.sep + "torchinductor_")


# 1. Values


def is_a(value: "Any", module: str, *path: str) -> bool:
    """Unlike `isinstance`, it asks the value nothing. False if the module is not loaded."""
    kind = sys.modules.get(module)
    for name in path:
        kind = attributes(kind).get(name)
    return isinstance(kind, type) and issubclass(type(value), kind)


def is_layer(value: "Any") -> bool:
    return is_a(value, "torch.nn.modules.module", "Module")


def attributes(value: "Any") -> "Json":
    """What an object has stored, read without its `__getattr__` or a property."""
    for kind in type(value).__mro__:
        if "__dict__" in vars(kind):
            slot = vars(kind)["__dict__"]
            is_built_in = type(slot).__name__ in ("getset_descriptor", "member_descriptor")
            stored = slot.__get__(value) if is_built_in else None
            return stored if type(stored) is dict else {}
    return {}


def is_plain(value: "Any") -> bool:
    return type(value) in PLAIN and (value is None or abs(value) < 1e18)


def attempt(read: "Callable[..., Json]", *arguments: "Any") -> "Json":
    """A part that can't be read, as on a dead CUDA context, must not cost the other parts."""
    try:
        return read(*arguments)
    except Exception:
        return {}


def field(tensor: "Any", name: str) -> "Any":
    """As torch itself holds it, whatever a subclass has put in its place."""
    torch = sys.modules["torch"]
    with torch._C.DisableTorchFunction():
        return getattr(torch.Tensor, name).__get__(tensor)


def without_library(dtype: "Any") -> str:
    return str(dtype).rpartition(".")[2]


def tensor_summary(tensor: "Any") -> "Json":
    return {
        "shape": [int(size) for size in field(tensor, "shape")],
        "dtype": without_library(field(tensor, "dtype")),
        "device": str(field(tensor, "device")),
        "requires_grad": field(tensor, "requires_grad"),
        "is_leaf": field(tensor, "is_leaf"),
    }


def extremes(tensor: "Any") -> "Json":
    torch = sys.modules["torch"]
    if type(tensor) is not torch.Tensor:  # a subclass might compute with the user's code
        return {}
    with torch._C.DisableTorchFunction():
        # Asking does not wait, where reading would wait for ever behind a stuck kernel.
        is_idle = tensor.is_cuda and torch.cuda.current_stream(tensor.device).query()
        if not (is_idle or tensor.device.type in ("cpu", "mps")) or tensor.numel() > MOST_ELEMENTS:
            return {}
        least, greatest = tensor.detach().min().item(), tensor.detach().max().item()
        is_counted = type(least) is int and tensor.numel() <= MOST_SORTED
        counted = attempt(lambda: {"distinct": tensor.unique().numel()}) if is_counted else {}
    if type(least) is not float:
        return {"min": int(least), "max": int(greatest), **counted}
    if not (is_plain(least) and is_plain(greatest)):
        return {"is_finite": False}
    return {"min": float(f"{least:.3g}"), "max": float(f"{greatest:.3g}"), "is_finite": True}


def array_summary(array: "Any") -> "Json":
    plain = sys.modules["numpy"].ndarray
    dtype, shape = plain.dtype.__get__(array), plain.shape.__get__(array)
    found = {"shape": list(shape), "dtype": dtype.name}
    if type(array) is plain and dtype.kind in "iu" and 0 < array.size <= MOST_ELEMENTS:
        found.update(min=int(array.min()), max=int(array.max()))
    return found


def items_of(value: "Any") -> "list[Any] | None":
    for kind in (list, tuple):
        if issubclass(type(value), kind):
            return list(kind.__getitem__(value, slice(MOST_ITEMS)))
    return None


def mapping_in(value: "Any") -> "dict[Any, Any] | None":
    """A tokenizer's output keeps its dictionary in `data`."""
    inner = attributes(value).get("data") if is_a(value, "collections", "UserDict") else value
    return inner if issubclass(type(inner), dict) else None


def container_summary(items: "list[Any]") -> "Json":
    tensors = [attempt(tensor_summary, item) for item in items if is_a(item, "torch", "Tensor")]
    found: Json = {"item_type": type(items[0]).__name__} if items else {}
    if tensors and all(tensors):
        shapes = dict.fromkeys(tuple(tensor["shape"]) for tensor in tensors)
        found["shapes"] = [list(shape) for shape in shapes][:8]
        found.update(dtype=tensors[0]["dtype"], device=tensors[0]["device"])
        found["requires_grad"] = any(tensor["requires_grad"] for tensor in tensors)
        found["is_leaf"] = all(tensor["is_leaf"] for tensor in tensors)
    return found


def layers_in(model: "Any") -> "list[tuple[str, Any]]":
    """As `named_modules`, which a user's class may override."""
    found: list[tuple[str, Any]] = []
    seen, waiting = set(), [("", model)]
    while waiting and len(found) < MOST_LAYERS:
        name, layer = waiting.pop()
        if layer is not None and id(layer) not in seen:
            seen.add(id(layer))
            found.append((name, layer))
            children = list(dict.items(attributes(layer).get("_modules", {})))
            waiting += [(f"{name}.{key}".lstrip("."), child) for key, child in children[::-1]]
    return found


def weights_of(layer: "Any") -> "Json":
    stored = dict.items(attributes(layer).get("_parameters", {}))
    return {name: weight for name, weight in stored if weight is not None}


def settings_of(layer: "Any") -> "Json":
    found: Json = {}
    for name, value in attributes(layer).items():
        if name[:1] != "_" and name != "training" and len(found) < MOST_SETTINGS:
            if is_plain(value) and value is not None:
                found[name] = value
            elif type(value) is tuple and len(value) <= 5 and all(type(n) is int for n in value):
                found[name] = list(value)
    return found


def kept_results(layer: "Any") -> "Iterator[str]":
    """Its attributes that hold a computed tensor, with the graph behind it."""
    stored = attributes(layer)
    for name, value in {**stored, **stored.get("_buffers", {})}.items():
        items = (items_of(value) or [value])[:4] if name != "_flat_weights" else []
        if any(is_a(item, "torch", "Tensor") and not field(item, "is_leaf") for item in items):
            yield name


def model_summary(model: "Any") -> "Json":
    layers = [layer for _, layer in layers_in(model)]
    weights = {id(weight): weight for layer in layers for weight in weights_of(layer).values()}
    sizes = [(field(w, "shape").numel(), field(w, "requires_grad")) for w in weights.values()]
    config = next(filter(None, (attributes(attributes(one).get("config")) for one in layers)), {})
    settings = {name: config[name] for name in MODEL_SETTINGS if is_plain(config.get(name, ""))}
    if type(config.get("id2label")) is dict:
        settings["num_labels"] = len(config["id2label"])
    for layer in layers:  # how a recurrent layer is set decides the shapes all through its model
        if is_a(layer, "torch.nn.modules.rnn", "RNNBase"):
            settings.update({n: attributes(layer)[n] for n in ("batch_first", "bidirectional")})
    return {
        "parameters": sum(size for size, _ in sizes),
        "trainable": sum(size for size, is_trainable in sizes if is_trainable),
        "training": attributes(model).get("training") is True,
        "layers": list(dict.fromkeys(type(layer).__name__ for layer in layers[1:]))[:30],
        "dtypes": sorted({without_library(field(w, "dtype")) for w in weights.values()}),
        "devices": sorted({str(field(w, "device")) for w in weights.values()}),
        "settings": {**settings_of(model), **settings},
        "with_graph": [name for layer in layers for name in kept_results(layer)][:MOST_SETTINGS],
    }


def tables_in(tree: "list[tuple[str, Any]]") -> "Json":
    """How many rows a model's embeddings have."""
    weights = (
        weights_of(one).get("weight") for _, one in tree if type(one).__name__ == "Embedding"
    )
    rows = (field(weight, "shape")[0] for weight in weights if weight is not None)
    return {"tables": list(dict.fromkeys(rows))[:MOST_VARIABLES]}


def weight_behind(node: "Any") -> "Any":
    """The parameter that a node of the autograd graph hands on, at most turned or cast."""
    while type(node).__name__.startswith(("TBackward", "ToCopyB", "PermuteB", "ExpandB")):
        node = node.next_functions[0][0]
    leaf = node.variable if type(node).__name__ == "AccumulateGrad" else None
    return leaf if is_a(leaf, "torch.nn.parameter", "Parameter") else None


def operation_at(node: "Any") -> "Json":
    """Only sizes are read: a saved tensor would be unpacked by a hook, which may be the user's."""
    found: Json = {}
    for name in ("self_sizes", "self_sym_sizes"):
        if hasattr(node, f"_saved_{name}"):
            found["before"] = [int(size) for size in getattr(node, f"_saved_{name}")]
    for name in ("dim", "dims", "dim0", "dim1"):
        saved = getattr(node, f"_saved_{name}", None)
        for axis in [saved] if type(saved) is int else saved or ():
            found.setdefault("axes", []).append((axis + 2**63) % 2**64 - 2**63)  # kept unsigned
    return found


def operations_behind(tensor: "Any") -> "list[Json]":
    """Those that shaped a tensor, latest first, along each one's first computed operand."""
    found: list[Json] = []
    node = field(tensor, "grad_fn")
    for _ in range(MOST_NODES):
        if type(node).__module__ != "builtins" or node is None or len(found) == MOST_OPERATIONS:
            break  # a custom Function's node has the user's attributes
        operands = [(one, weight_behind(one)) for one, _ in node.next_functions if one is not None]
        step = operation_at(node)
        for shape in (field(w, "shape") for _, w in operands if w is not None):
            step.update({"weight": list(shape)} if len(shape) > 1 and "weight" not in step else {})
        name = type(node).__name__.partition("Backward")[0]
        found += [{"name": name, **step}] if step or name == "T" else []
        node = next((one for one, weight in operands if weight is None), None)
    return found


class Reader:
    """Summarises values until its time is up, each only once."""

    def __init__(self) -> None:
        self.deadline = time.monotonic() + SECONDS
        self.known: dict[int, tuple[Any, Json]] = {}

    def summary(self, value: "Any", is_label: bool = False) -> "Json":
        if id(value) not in self.known or is_label:
            details = attempt(self.details, value, is_label) if self.has_time() else {}
            self.known[id(value)] = value, {"type": type(value).__name__[:80], **details}
        return self.known[id(value)][1]

    def has_time(self) -> bool:
        return time.monotonic() < self.deadline

    def details(self, value: "Any", is_label: bool) -> "Json":
        if is_a(value, "torch", "Tensor"):
            found = tensor_summary(value)
            is_wanted = is_label or "int" in found["dtype"]
            return {**found, **(attempt(extremes, value) if is_wanted else {})}
        if is_a(value, "numpy", "ndarray"):
            return array_summary(value)
        if is_layer(value):
            return model_summary(value)
        if is_plain(value):
            return {} if value is None else {"value": value}
        if type(value) in (str, bytes):
            return {"length": len(value)}
        if (items := items_of(value)) is not None:
            length = (list if issubclass(type(value), list) else tuple).__len__(value)
            return {"length": length, **container_summary(items)}
        if (mapping := mapping_in(value)) is not None:
            first = [item for item, _ in zip(dict.values(mapping), range(MOST_ITEMS))]
            return {"length": dict.__len__(mapping), **container_summary(first)}
        return {}


# 2. A crash


def is_own_file(path: str) -> bool:
    is_internal = path.startswith("<") and not path.startswith(("<ipy", "<stdin", "<python-in"))
    in_python = path.startswith(STANDARD_LIBRARY + os.sep)
    is_compiled = path.endswith((".pyx", ".pxi", ".pxd", ".c", ".cpp"))
    in_library = any(mark in path for mark in IN_A_LIBRARY)
    return not (is_internal or in_python or is_compiled or in_library)


def is_own(frame: "FrameType") -> bool:
    code = frame.f_code
    is_command_line = (code.co_filename, code.co_name) == ("<string>", "<module>")
    return is_command_line or is_own_file(code.co_filename)


def lines_of(path: str) -> "list[str]":
    import linecache

    is_small = not os.path.isfile(path) or os.path.getsize(path) < 10 * SOURCE_CHARS
    return linecache.getlines(path) if is_small else []


def steps_of(error: BaseException, outer: "list[Step]") -> "list[Step]":
    """A cause's traceback starts where it was caught, so its wrapper has the way there."""
    steps, link = [], error.__traceback__
    while link is not None:
        steps.append((link.tb_frame, link.tb_lineno or 0))
        link = link.tb_next
    frames = [frame for frame, _ in outer]
    steps = (outer[: frames.index(steps[0][0])] if steps and steps[0][0] in frames else []) + steps
    return steps if len(steps) <= MOST_FRAMES else steps[:10] + steps[10 - MOST_FRAMES :]


def message_of(error: BaseException) -> str:
    """Without `str`, where that would run the user's code."""
    code = getattr(type(error).__str__, "__code__", None)
    is_safe = all(type(part) in (str, *PLAIN) for part in error.args)
    if is_safe and not (code and is_own_file(code.co_filename)):
        return str(error)[:MESSAGE_CHARS]
    return " ".join(part[:MESSAGE_CHARS] for part in error.args[:3] if type(part) is str)


def named_in(frame: "FrameType", line: int) -> "Iterator[tuple[str, Any]]":
    """The names, attributes and items in a statement that can be had without running anything."""
    import ast

    lines = lines_of(frame.f_code.co_filename)
    nodes = [n for n in ast.walk(ast.parse("".join(lines))) if isinstance(n, ast.stmt)]
    holding = [n for n in nodes if n.lineno <= line <= (n.end_lineno or 0)]
    innermost = [n for n in holding if n.lineno == max(other.lineno for other in holding)]
    children = (child for statement in innermost for child in ast.iter_child_nodes(statement))
    parts = [child for child in children if not isinstance(child, (ast.stmt, ast.ExceptHandler))]
    is_python_3_8 = sys.version_info < (3, 9)  # which wraps an index in a node of its own
    scope, absent = {**frame.f_globals, **frame.f_locals}, object()

    def value_of(node: "Any") -> "Any":
        if isinstance(node, ast.Name):
            return scope.get(node.id, absent)
        if isinstance(node, ast.Attribute):
            stored = attributes(value_of(node.value))
            kept = [stored.get(name, {}) for name in ("_parameters", "_buffers", "_modules")]
            places = [stored, *(place for place in kept if issubclass(type(place), dict))]
            return next(
                (dict.get(p, node.attr) for p in places if node.attr in dict.keys(p)), absent
            )
        if not isinstance(node, ast.Subscript):
            return node.value if isinstance(node, ast.Constant) else absent
        whole = value_of(node.value)
        key = value_of(getattr(node.slice, "value", None) if is_python_3_8 else node.slice)
        if type(key) in (str, int) and (mapping := mapping_in(whole)) is not None:
            return dict.get(mapping, key, absent)
        items = items_of(whole) or []
        return items[key] if type(key) is int and 0 <= key < len(items) else absent

    for node in (node for part in parts for node in ast.walk(part) if isinstance(node, ast.expr)):
        is_read = isinstance(getattr(node, "ctx", None), ast.Load)
        if is_read and (value := value_of(node)) is not absent:
            written = lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset]
            yield written.decode(errors="ignore"), value


def variables_of(frame: "FrameType", reader: Reader, with_globals: bool) -> "Json":
    """Its tensors and models, with those that it has stored on `self`."""
    own = dict(frame.f_locals)
    stored = attributes(own.get("self"))
    on_self = {f"self.{n}": v for n, v in {**stored, **stored.get("_modules", {})}.items()}
    found: Json = {}
    in_module = frame.f_globals if with_globals else {}
    # The latest first, as a long notebook has more than are kept.
    for name, value in [*reversed(own.items()), *on_self.items(), *reversed(in_module.items())]:
        if len(found) == MOST_VARIABLES or not reader.has_time():
            break
        if name.rpartition(".")[2][:1] != "_" and name not in found and name not in ("In", "Out"):
            summary = reader.summary(value)
            if "dtype" in summary or summary.get("parameters"):
                found[name] = summary
    return found


def own_frame(step: "Step", own: "list[Step]", reader: Reader) -> "Json":
    def in_statement() -> "Json":
        pairs = zip(named_in(*step), range(MOST_VARIABLES))
        return {name[:80]: reader.summary(value) for (name, value), _ in pairs}

    frame, line = step
    found = {"path": frame.f_code.co_filename, "line": line, "function": frame.f_code.co_name}
    named = attempt(in_statement) if step is own[-1] else {}
    is_first_in_module = step is next(one for one in own if one[0].f_globals is frame.f_globals)
    variables = attempt(variables_of, frame, reader, is_first_in_module)
    return {**found, "named": named, "variables": variables}


def arguments_of(frame: "FrameType") -> "Json":
    code, values = frame.f_code, frame.f_locals
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {name: values[name] for name in names if name in values}


def library_call(steps: "list[Step]", reader: Reader) -> "Json":
    """The innermost public call below the user's code, and what the calls around it were given."""
    call: Json = {}
    passed: Json = {}
    for frame, _ in reversed(steps):
        if is_own(frame):
            break
        name, given = frame.f_code.co_name, arguments_of(frame)
        is_loss = "target" in given  # its inputs' range matters, though they are floats
        if not is_a(given.get("self"), "torch", "Tensor"):
            given.pop("self", None)
        summaries = {key: reader.summary(value, is_loss) for key, value in given.items()}
        tensors = {key: summary for key, summary in summaries.items() if "dtype" in summary}
        if not call and given and (name in ("__init__", "__call__") or name[0] not in "_<"):
            kept = [pair for pair in summaries.items() if pair[1]["type"] != "NoneType"]
            call = {"function": name, "arguments": dict(kept[:MOST_SETTINGS])}
        else:
            new = [pair for pair in tensors.items() if pair[0] not in call.get("arguments", {})]
            passed = {**dict(new[: max(MOST_SETTINGS - len(passed), 0)]), **passed}
    return {"call": {**call, "passed": passed}} if call else {}


def layer_summary(name: str, layer: "Any", reader: Reader) -> "Json":
    weights = list(weights_of(layer).values())
    found = {"name": name, "type": type(layer).__name__, "settings": settings_of(layer)}
    return {**found, "weight": reader.summary(weights[0])} if weights else found


def given_to(layer: "Any", steps: "list[Step]", reader: Reader) -> "Json":
    """From the call that wraps `forward`, which may have reused its argument's name since."""
    for frame, _ in steps:
        values = frame.f_locals
        if frame.f_code.co_name == "_call_impl" and values.get("self") is layer:
            keywords = values["kwargs"]
            main = [keywords[name] for name in MAIN_INPUTS if keywords.get(name) is not None]
            given = [*values.get("args", values.get("input", ())), *main, *keywords.values()]
            return {"input": reader.summary(given[0])}
    return {}


def layer_and_model(steps: "list[Step]", reader: Reader) -> "Json":
    running = [one for frame, _ in steps if is_layer(one := frame.f_locals.get("self"))]
    if not running:
        return {}
    layer = running[-1]
    trees = ((outer, layers_in(outer)) for outer in running)
    model, tree = next(pair for pair in trees if any(one is layer for _, one in pair[1]))
    order = [(name, one) for name, one in tree if one is layer or weights_of(one)]
    position = next(number for number, (_, one) in enumerate(order) if one is layer)
    places = {"previous": position - 1, "layer": position, "next": position + 1}
    found = {k: layer_summary(*order[n], reader) for k, n in places.items() if 0 <= n < len(order)}
    found["layer"].update(attempt(given_to, layer, steps, reader))
    found["model"] = {**reader.summary(model), **attempt(given_to, model, steps, reader)}
    return {**found, **attempt(tables_in, tree)}


def failing_input(steps: "list[Step]") -> "Any":
    """The first tensor that the failing call was given, or that the failing statement names."""
    for frame, line in reversed(steps):
        given = named_in(frame, line) if is_own(frame) else arguments_of(frame).items()
        tensors = (value for _, value in given if is_a(value, "torch", "Tensor"))
        tensor = next(tensors, None)
        if tensor is not None or is_own(frame):
            return tensor


def history(steps: "list[Step]") -> "Json":
    tensor = failing_input(steps)
    operations = operations_behind(tensor)
    shape = list(field(tensor, "shape"))
    return {"history": {"shape": shape, "operations": operations}} if operations else {}


def contexts_of(frame: "FrameType", line: int) -> "Iterator[str]":
    """The `with` blocks around a line, innermost first. They have been left by now."""
    if frame.f_code.co_name in ("decorate_context", "decorate_autocast"):
        values = frame.f_locals
        maker = values.get("ctx_factory", values.get("self", values.get("autocast_instance")))
        yield type(getattr(maker, "__self__", maker)).__name__
    indent = None
    for text in lines_of(frame.f_code.co_filename)[:line][::-1]:
        code = text.lstrip()
        if code[:1] in ("", "#", ")") or (indent is not None and len(text) - len(code) >= indent):
            continue
        if indent is not None and code.startswith("with "):
            yield code.partition("#")[0]
        indent = len(text) - len(code)
        if indent == 0 or code.startswith("def "):
            return


def modes(steps: "list[Step]") -> "Json":
    """None where a block's argument decides, since its value is gone."""
    import re

    torch = sys.modules["torch"]
    grad_enabled, autocast = torch.is_grad_enabled(), torch.is_autocast_enabled()
    is_inference = False  # which `enable_grad` does not undo
    for context in (one for step in steps for one in [*contexts_of(*step)][::-1]):
        is_inference |= "inference_mode" in context and "False" not in context
        if is_inference or "no_grad" in context or "enabled(False)" in context:
            grad_enabled = False
        elif "enable_grad" in context or "set_grad_enabled" in context:
            grad_enabled = True if "enable_grad" in context or "(True)" in context else None
        if "autocast" in context:
            is_torchs = context == "autocast" or re.search(
                r"(torch|amp)\.autocast| autocast\(", context
            )
            is_open = "enabled" in context or not is_torchs
            autocast = False if "enabled=False" in context else None if is_open else True
    return {"grad_enabled": grad_enabled, "autocast": autocast}


def grad_switch(own: "list[Step]") -> "Json":
    """What the last `set_grad_enabled(phase == "train")` above a running line now gives."""
    import re

    for frame, line in own[::-1]:
        above = "".join(lines_of(frame.f_code.co_filename)[frame.f_code.co_firstlineno - 1 : line])
        switches = re.findall(r"""set_grad_enabled\((\w+)(?: ?== ?["'](\w+)["'])?\)""", above)
        for name, word in switches[-1:]:
            value = {**frame.f_globals, **frame.f_locals}.get(name)
            if type(value) is (str if word else bool):
                return {"grad_switch": value == word if word else value}
    return {}


def gpu_memory() -> "Json":
    """From the allocator's own books, which need no working context."""
    cuda = sys.modules["torch"].cuda
    if not cuda.is_initialized():
        return {}
    devices = range(cuda.device_count())
    busiest = max(devices, key=cuda.memory_reserved)
    memory = {
        "allocated": cuda.memory_allocated(busiest),
        "reserved": cuda.memory_reserved(busiest),
        "peak": cuda.max_memory_allocated(busiest),
        "total": cuda.get_device_properties(busiest).total_memory,
    }
    return {"gpu": {**memory, "count": len(devices)}}


def source_files(steps: "list[Step]") -> "Iterator[str]":
    """The user's files or cells: those that ran, then those with their functions and classes."""
    frames = [frame for frame, _ in steps[::-1] if is_own(frame)]
    yield from (frame.f_code.co_filename for frame in frames)
    for value in (value for frame in frames[:2] for value in list(frame.f_globals.values())):
        members = list(vars(value).values()) if issubclass(type(value), type) else [value]
        for member in members:
            if type(member) is type(source_files) and is_own_file(member.__code__.co_filename):
                yield member.__code__.co_filename


def sources(steps: "list[Step]") -> "Json":
    found, room = {}, SOURCE_CHARS
    for path in dict.fromkeys(source_files(steps)):
        if 0 < len(text := "".join(lines_of(path))) <= room:
            found[path], room = text, room - len(text)
    return {"sources": found}


def loaded_versions() -> "Json":
    """By import name. A package that could not be imported is not here."""
    found = {"python": sys.version.split()[0]}
    for name, module in list(sys.modules.items()):
        version = attributes(module).get("__version__") if "." not in name else None
        if issubclass(type(version), str):
            found[name] = str.__str__(version)[:60]
    return found


def names_in_reach(error: BaseException, steps: "list[Step]") -> "Json":
    """To tell a typo from a name that was never defined."""
    if not isinstance(error, NameError):
        return {}
    frame = steps[-1][0]
    return {"names": list({**frame.f_globals, **frame.f_locals})[:2000]}


def one_error(error: BaseException, steps: "list[Step]", reader: Reader) -> "Json":
    def way() -> "Json":
        places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in steps]
        codes = ["".join(lines_of(path)[line - 1 : line]).strip() for path, line, _ in places]
        return {"traceback": [[*place, code[:LINE_CHARS]] for place, code in zip(places, codes)]}

    found: Json = {"error": type(error).__name__, "message": message_of(error)}
    for part in (library_call, layer_and_model):
        found.update(attempt(part, steps, reader))
    own = [step for step in steps if is_own(step[0])][-MOST_OWN_FRAMES:]
    found["frames"] = [own_frame(step, own, reader) for step in own[::-1]][::-1]
    found.update(attempt(way), **attempt(sources, steps), **attempt(modes, steps))
    found.update(attempt(gpu_memory), **attempt(names_in_reach, error, steps))
    found.update(attempt(grad_switch, own), **attempt(history, steps))
    return {**found, "python": sys.executable, "versions": attempt(loaded_versions)}


def describe(error: BaseException, skipped_frames: int = 0) -> "list[Json]":
    """One description for the exception, and one for each of its causes."""
    import warnings

    found, reader, steps = [], Reader(), steps_of(error, [])[skipped_frames:]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for _ in range(MOST_LINKS):
            found.append(attempt(one_error, error, steps, reader))
            if (cause := error.__cause__ or error.__context__) is None:
                break
            error, steps = cause, steps_of(cause, steps)
    return [description for description in found if description]


# 3. Waiting for a crash


class Watcher:
    """Sits among the import finders only to learn that a module has been loaded."""

    def __init__(self, folder: str) -> None:
        self.folder, self.path, self.reported = folder, list(sys.path), 0
        self.unwatched = {
            ("traceback", "TracebackException", "__init__"): self.if_handed_over,
            ("_pytest._code.code", "ExceptionInfo", "getrepr"): self.if_a_test_failed,
        }

    def find_spec(self, *_: "Any", **__: "Any") -> None:
        for place in list(self.unwatched):
            kind = (
                attributes(sys.modules[place[0]]).get(place[1]) if place[0] in sys.modules else None
            )
            if kind and hasattr(kind, place[2]) and (look := self.unwatched.pop(place, None)):
                setattr(kind, place[2], self.watched(getattr(kind, place[2]), look))

    def watched(self, method: "Any", look: "Callable[..., None]") -> "Any":
        def watching(*arguments: "Any", **keywords: "Any") -> "Any":
            look(arguments)
            return method(*arguments, **keywords)

        watching.__wrapped__ = method  # type: ignore[attr-defined]
        return watching

    def if_handed_over(self, arguments: "tuple[Any, ...]") -> None:
        caller: Any = sys._getframe(2)
        while caller.f_back and caller.f_globals.get("__name__") == "traceback":
            caller = caller.f_back
        if len(arguments) > 2 and str(caller.f_globals.get("__name__")).startswith(HANDS_OVER):
            self.report(arguments[2])

    def if_a_test_failed(self, arguments: "tuple[Any, ...]") -> None:
        self.report(arguments[0].value)

    def at_exit(self) -> None:
        """Python keeps an uncaught exception here, whichever hook has printed it."""
        self.report(getattr(sys, "last_value", None))

    def report(self, error: "Any") -> None:
        if issubclass(type(error), Exception) and self.reported < MOST_REPORTS:
            self.reported += 1
            attempt(self.write, error)

    def write(self, error: BaseException) -> "Json":
        name = os.path.join(self.folder, f"{time.time_ns()}-{os.getpid()}")
        users_path, sys.path = sys.path, self.path  # their own `json.py` or `ast.py` must not run
        try:
            import ast  # noqa: F401
            import json
            import linecache  # noqa: F401
            import tokenize  # noqa: F401
            import warnings  # noqa: F401
        finally:
            sys.path = users_path
        with open(name, "w", encoding="utf-8") as file:
            json.dump(describe(error), file)
        os.replace(name, f"{name}.json")
        return {}


def watch() -> None:
    import atexit

    watcher = Watcher(os.path.dirname(__file__))
    sys.meta_path.insert(0, watcher)
    atexit.register(watcher.at_exit)


# 4. Starting a watched command

# Any Python that the command starts loads this, however old. It then steps aside for the
# `sitecustomize` that would have been loaded.
START_UP = """\
import os, sys
if sys.version_info >= (3, 8):
    __import__("knownfix_capture").watch()
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    if "sitecustomize" not in str(error):
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
"""


def prepare(folder: str) -> str:
    """Gives the PYTHONPATH under which every Python writes its crashes into this empty folder."""
    import shutil

    shutil.copyfile(__file__, os.path.join(folder, "knownfix_capture.py"))
    with open(os.path.join(folder, "sitecustomize.py"), "w", encoding="utf-8") as file:
        file.write(START_UP)
    return os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))


def collect(folder: str) -> "list[Json]":
    """The descriptions from the first and the last crashes, in the order in which they came."""
    import json

    found = []
    names = sorted(name for name in os.listdir(folder) if name.endswith(".json"))
    for name in dict.fromkeys(names[:MOST_REPORTS] + names[-MOST_REPORTS:]):
        with open(os.path.join(folder, name), encoding="utf-8") as file:
            found += json.load(file)
    return found
