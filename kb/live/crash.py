"""A description from `capture.py`, checked: it may also come from a program or over HTTP."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from kb.errors import InputError
from kb.live.capture import MOST_FRAMES, MOST_LINKS, MOST_OPERATIONS, MOST_REPORTS, SOURCE_CHARS

Name = Annotated[str, Field(max_length=1000)]
Count = Annotated[int, Field(gt=-(2**64), lt=2**64)]
Shape = Annotated[tuple[Count, ...], Field(max_length=64)]
Number = bool | Count | Annotated[float, Field(allow_inf_nan=False)]
MOST_CRASHES = 2 * MOST_REPORTS * MOST_LINKS


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Value(Part):
    """None where it does not apply, or could not be read."""

    type: Name | None = None
    value: Number | None = None  # of a plain number
    length: Count | None = None
    item_type: Name | None = None
    shapes: tuple[Shape, ...] | None = None  # the different ones among its items
    shape: Shape | None = None
    dtype: Name | None = None
    device: Name | None = None
    requires_grad: bool | None = None
    is_leaf: bool | None = None
    min: Number | None = None
    max: Number | None = None
    distinct: Count | None = None
    is_finite: bool | None = None
    # Of a model:
    parameters: Count | None = None
    trainable: Count | None = None
    training: bool | None = None
    layers: tuple[Name, ...] | None = None
    dtypes: tuple[Name, ...] | None = None
    devices: tuple[Name, ...] | None = None
    settings: dict[Name, Number | Shape | None] = {}
    with_graph: tuple[Name, ...] = ()
    input: "Value | None" = None

    @property
    def has_graph(self) -> bool:
        return self.is_leaf is False


class Layer(Part):
    name: Name = ""  # dotted, within its model
    type: Name | None = None
    settings: dict[Name, Number | Shape] = {}
    weight: Value | None = None
    input: Value | None = None


class Call(Part):
    function: Name | None = None
    arguments: dict[Name, Value] = {}
    passed: dict[Name, Value] = {}  # the tensors given to the library's calls around it


class Operation(Part):
    name: Name  # as autograd has it, such as `View` or `Addmm`
    before: Shape | None = None
    axes: Shape = ()
    weight: Shape | None = None


class History(Part):
    """How the tensor that the failing call was given came by its shape."""

    shape: Shape
    operations: Annotated[tuple[Operation, ...], Field(max_length=MOST_OPERATIONS)]  # latest first


class OwnFrame(Part):
    path: Name
    line: int
    function: Name = "<module>"
    named: dict[Name, Value] = {}  # in the failing statement
    variables: dict[Name, Value] = {}


class Crash(Part):
    error: Name = ""
    message: str = ""
    traceback: Annotated[list[tuple[Name, int, Name, Name]], Field(max_length=MOST_FRAMES)] = []
    frames: Annotated[list[OwnFrame], Field(max_length=MOST_FRAMES)] = []  # outermost first
    sources: dict[Name, Annotated[str, Field(max_length=SOURCE_CHARS)]] = {}
    call: Call | None = None
    layer: Layer | None = None
    previous: Layer | None = None
    next: Layer | None = None
    model: Value | None = None
    tables: Shape = ()  # the rows of the running model's embeddings
    history: History | None = None
    grad_enabled: bool | None = None
    grad_switch: bool | None = None
    autocast: bool | None = None
    gpu: dict[Name, Count] = {}
    names: Annotated[list[Name], Field(max_length=2000)] = []
    python: Name | None = None
    versions: dict[Name, Name] = {}

    @classmethod
    def from_record(cls, state: dict[str, Any], files: dict[str, str]) -> "Crash":
        """`files` are those that the runner put into the project folder."""
        sources = {f"/project/{name}": text for name, text in files.items() if name.endswith(".py")}
        return read_crashes({**state, "sources": sources})[0]

    @property
    def printed(self) -> str:
        """As Python prints it, for a process whose output went elsewhere."""
        lines = ["Traceback (most recent call last):"]
        for path, line, function, code in self.traceback:
            lines += [f'  File "{path}", line {line}, in {function}', f"    {code}"]
        return "\n".join([*lines, f"{self.error}: {self.message}".removesuffix(": ")])

    def to_record(self) -> dict[str, Any]:
        """Without what a recorded run has anyway."""
        known = {"message", "traceback", "sources", "python", "versions"}
        return self.model_dump(mode="json", exclude=known, exclude_defaults=True)


CRASHES = TypeAdapter(Annotated[list[Crash], Field(max_length=MOST_CRASHES)])


def read_crashes(evidence: Any) -> list[Crash]:
    """From one description or a list of them."""
    try:
        return CRASHES.validate_python(evidence if isinstance(evidence, list) else [evidence])
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(part)[:40] for part in problem["loc"][1:6]) or "it"
        raise InputError(f"the evidence is malformed ({place}: {problem['msg']})") from error
