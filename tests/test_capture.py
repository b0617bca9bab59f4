"""The capture file, in this process: what it keeps, and what it must never run or hold."""

import ast
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb import InputError
from kb.brief import render_brief
from kb.conditions.live import Live
from kb.conditions.live_names import LIVE_NAMES
from kb.live import capture
from kb.live.crash import read_crashes
from kb.live.facts import facts
from kb.text_page import Page

torch = pytest.importorskip("torch")
nn = torch.nn


def raised_by(action):
    with pytest.raises(Exception) as caught:
        action()
    return caught.value


def crash_of(action):
    return read_crashes(json.loads(json.dumps(capture.describe(raised_by(action)))))[0]


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Embedding(10, 4), nn.Linear(4, 6), nn.Linear(5, 2))
        self.encoder[0].requires_grad_(False)

    def forward(self, ids):
        return self.encoder(ids)


def test_it_needs_only_the_standard_library_of_python_3_8():
    tree = ast.parse(Path(capture.__file__).read_text(), feature_version=(3, 8))
    imported = {a.name for n in ast.walk(tree) if isinstance(n, ast.Import) for a in n.names}
    imported |= {n.module for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    assert imported <= sys.stdlib_module_names


def test_the_layer_its_neighbours_and_its_model():
    crash = crash_of(lambda: Tagger().eval()(torch.tensor([[1, 2, 3]])))
    assert (crash.layer.name, crash.layer.settings["in_features"]) == ("encoder.2", 5)
    assert (crash.layer.input.shape, crash.previous.name) == ((1, 3, 6), "encoder.1")
    model = crash.model
    assert (model.parameters, model.trainable, model.training) == (82, 42, False)
    assert crash.versions["torch"] == torch.__version__


def test_ids_have_their_least_and_greatest():
    crash = crash_of(lambda: Tagger()(torch.tensor([[4, -1, 7]])))
    ids = crash.call.arguments["input"]
    assert (crash.call.function, ids.min, ids.max, ids.dtype) == ("embedding", -1, 7, "int64")
    assert facts(crash)["ids"] == "[1, 3] int64 cpu from -1 to 7"


def test_modes_are_those_at_the_line_though_the_blocks_have_been_left():
    def in_blocks():
        with torch.no_grad(), torch.autocast("cpu"):
            return torch.ones(2) + torch.ones(3)

    def after_the_block():
        with torch.no_grad():
            pass
        return torch.ones(2) + torch.ones(3)

    def in_inference():
        with torch.inference_mode(), torch.enable_grad():
            return after_the_block()

    actions = in_blocks, after_the_block, torch.no_grad()(after_the_block), in_inference
    modes = [(crash.grad_enabled, crash.autocast) for crash in map(crash_of, actions)]
    assert modes == [(False, True), (True, False), (False, False), (False, False)]


def test_a_phase_that_switched_gradients_off_is_named(shipped):
    def step(phase, model):
        with torch.set_grad_enabled(phase == "train"):
            loss = model(torch.tensor([[1]])).sum()
        loss.backward()

    frozen = nn.Embedding(2, 2).requires_grad_(False)
    partly_frozen = nn.Sequential(frozen, nn.Linear(2, 2))
    for phase, model, entry in (
        ("training", partly_frozen, "forward-ran-with-gradients-disabled"),
        ("train", frozen, "all-parameters-frozen"),
    ):
        action = partial(step, phase, model)
        assert crash_of(action).grad_switch is (phase == "train")
        assert shipped.search(raised_by(action)).results[0].card.id == entry


def test_labels_from_before_the_loop_are_told_from_a_batchs_own():
    def train(is_whole):
        inputs, labels = torch.rand(8, 3), torch.zeros(8, dtype=torch.long)
        for rows, own in zip(inputs.split(4), labels.split(3), strict=False):
            if is_whole:
                nn.functional.cross_entropy(rows, labels)
            nn.functional.cross_entropy(rows, own)

    found = [Live(crash_of(partial(train, side))).lookup("flow.outside") for side in (True, False)]
    assert found == ["labels", ""]


def test_a_result_that_is_overwritten_unread_counts_as_skipped():
    class Head(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Linear(3, 4), nn.Linear(4, 2)

        def forward(self, rows):
            hidden = self.first(rows)
            hidden = self.second(rows)
            return hidden

    assert Live(crash_of(lambda: Head()(torch.rand(2, 3)))).lookup("flow.skipped") == "self.first"


def test_a_cache_that_is_filled_once_is_not_a_carried_state():
    class Scorer(nn.Module):
        def __init__(self):
            super().__init__()
            self.encode, self.cache = nn.Linear(3, 3), None

        def forward(self, query):
            if self.cache is None:
                self.cache = self.encode(torch.ones(3)).tanh()
            return self.cache @ query

    def train():
        scorer = Scorer()
        for query in torch.rand(2, 3):
            loss = scorer(query)
            loss.backward()

    live = Live(crash_of(train))
    assert (live.lookup("flow.carried"), live.lookup("flow.before_loop")) == ("", "self.cache")


def test_a_gradient_is_taken_inside_a_backward_of_ones_own(shipped):
    class Penalised(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * 2

        @staticmethod
        def backward(ctx, outer):
            (x,) = ctx.saved_tensors
            return torch.autograd.grad((x * x).sum(), x)[0] * outer

    def train():
        loss = Penalised.apply(torch.ones(2, requires_grad=True)).sum()
        loss.backward()

    live = Live(crash_of(train))
    assert live.flow.failing.setting.function == "backward"
    assert live.graph.failing.text == "loss.backward()"


def test_none_of_the_users_code_runs():
    ran = []

    class Nosy:
        def __getattribute__(self, name):
            ran.append(name)

        __repr__ = __len__ = __bool__ = lambda self: ran.append("special")
        __dict__ = property(lambda self: ran.append("__dict__"))

    class NosyTensor(torch.Tensor):
        shape = property(lambda self: ran.append("shape"))

        @classmethod
        def __torch_function__(cls, function, *_, **__):
            ran.append(function)

    class NosyList(list):
        __iter__ = __len__ = __getitem__ = lambda *_: ran.append("list")

    class NosyDict(dict):
        __iter__ = __len__ = __getitem__ = values = keys = lambda *_: ran.append("dict")

    class NosyLayer(nn.Linear):
        parameters = named_modules = __repr__ = lambda *_: ran.append("layer")
        width = property(lambda self: ran.append("width"))

    class NosyError(Exception):
        __str__ = lambda self: ran.append("str")  # noqa: E731

    def fail(thing, ids, items, table, layer):
        raise NosyError(thing, ids, items, table) if thing is not None else layer.width + items[0]

    ids = torch.ones(3, dtype=torch.long).as_subclass(NosyTensor)
    values = Nosy(), ids, NosyList([ids]), NosyDict(a=ids), NosyLayer(2, 2)
    error = raised_by(lambda: fail(*values))
    ran.clear()
    [crash] = read_crashes(capture.describe(error))
    assert ran == []
    named = crash.frames[-1].named
    assert (named["ids"].shape, named["items"].shapes, named["layer"].trainable) == (
        (3,),
        ((3,),),
        6,
    )


def test_no_contents_are_kept_and_the_size_is_bounded():
    def fail(depth, token="hf_" + "sEcReT" * 5):
        weights, huge = torch.tensor([0.123456, 0.654321]), torch.tensor([7]).expand(10**12)
        many = [weights] * (1 if depth else 10**6)
        return fail(depth - 1) if depth else {"a": token}["b"] + token + weights + huge + many

    [description] = capture.describe(raised_by(lambda: fail(300)))
    assert description["frames"][-1]["named"]["token"] == {"type": "str", "length": 33}
    assert "max" not in description["frames"][-1]["named"]["huge"]
    del description["sources"]
    kept = json.dumps(description["frames"])
    assert "sEcReT" not in kept and "0.123" not in kept and len(json.dumps(description)) < 30_000


def test_a_device_that_fails_costs_only_its_own_facts(monkeypatch):
    def dead(*_):
        raise RuntimeError("CUDA error: device-side assert triggered")

    error = raised_by(lambda: Tagger()(torch.tensor([[11]])))
    monkeypatch.setattr(torch.cuda, "is_initialized", dead)
    monkeypatch.setattr(torch.Tensor, "min", dead)
    [crash] = read_crashes(capture.describe(error))
    ids = crash.call.arguments["input"]
    assert (ids.shape, ids.max, crash.layer.name) == ((1, 1), None, "encoder.0")


def test_a_cause_is_described_with_the_way_to_it():
    def wrapped():
        try:
            Tagger()(torch.tensor([[11]]))
        except IndexError as error:
            raise RuntimeError("the step failed") from error

    outer, cause = read_crashes(capture.describe(raised_by(wrapped)))
    assert (outer.layer, cause.layer.type) == (None, "Embedding")
    assert [frame.function for frame in cause.frames] == ["raised_by", "wrapped", "forward"]


def test_an_exception_object_is_diagnosed_by_its_values(shipped):
    for ids, entry in (
        ([1, -1], "embedding-negative-padding-id"),
        ([10], "embedding-id-exceeds-table"),
    ):
        answer = shipped.search(raised_by(lambda ids=ids: Tagger()(torch.tensor(ids))))
        assert (answer.verdict, answer.results[0].card.id) == ("match", entry)
        assert answer.own_line == "return self.encoder(ids)"


def test_a_match_by_live_values_claims_no_certainty_and_names_a_possible_rival(shipped):
    answer = shipped.search(raised_by(lambda: Tagger()(torch.tensor([[1, 2, 3]]))))
    first, rival = answer.results[:2]
    assert answer.verdict == "match" and first.confidence < 0.99
    for confidence, is_named in ((0.1, True), (0.001, False)):
        weighed = replace(answer, results=[first, replace(rival, confidence=confidence)])
        shown = render_brief(weighed, Page(colour=False, width=200))
        assert (f"If not: {rival.card.title}" in shown) is is_named


def test_another_crashs_values_are_not_used(shipped):
    evidence = capture.describe(raised_by(lambda: Tagger()(torch.tensor([-1]))))
    assert not shipped.search("IndexError: Target 3 is out of bounds.", evidence=evidence).seen


@pytest.mark.parametrize("evidence", ["text", {"call": {"arguments": 3}}, {"layre": {}}, [{}] * 99])
def test_malformed_evidence_is_refused_by_name(shipped, evidence):
    with pytest.raises(InputError, match="the evidence is malformed"):
        shipped.search("IndexError: index out of range in self", evidence=evidence)


LINES = [
    *("x = f(x)", "loss = model(x).sum()", "loss.backward()", "for x in xs:", "if x:", "def f(x):"),
    *("class M:", "with torch.no_grad():", "return x", "self.h += x", "xs.append(x)", "(((", "\0"),
]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(LINES)), max_size=9), st.integers(0, 12)
)
def test_any_source_can_be_followed(rows, line):
    source, depth = "", 0
    for outdent, text in rows:
        depth = max(depth - outdent * (not source.endswith(":\n")), 0)
        source += f"{'    ' * depth}{text}\n"
        depth += text.endswith(":")
    source += f"{'    ' * depth}pass\n"
    frame = {"path": "a.py", "line": line, "variables": {"x": {"shape": [], "is_leaf": False}}}
    live = Live(read_crashes({"frames": [frame], "sources": {"a.py": source}})[0])
    found = {name: live.lookup(name) for name in LIVE_NAMES if "()" not in name}
    assert set(live.flow_text.splitlines()) <= set(live.source_text.splitlines())
    assert all((found[f"flow.{part}"] or "") in source for part in ("carried", "shared", "cut"))
