import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_entries import write_entry

from kb import KnowledgeBase
from kb.conditions.evaluate import parse, truth_of
from kb.conditions.scope import NAMES, Scope
from kb.conditions.values import memory_in, shown, typed
from kb.diagnose.exact import Text
from kb.entry.lint import lint
from kb.entry.parse import BrokenEntry, read_entry
from kb.evidence import Evidence
from kb.libraries import libraries
from kb.paste import read_paste
from kb.words import holds_phrase

TEMPLATE = "RuntimeError: widget shapes {left} and {right} cannot be joined in the gadget layer"
PASTE = """My BiLSTM worked yesterday.
net = Tagger(hidden=64)  # written for torch 1.4
Traceback (most recent call last):
  File "/home/user/train.py", line 21, in validate
    scores = self.fc1(states)
  File "/env/lib/python3.11/site-packages/torch/_tensor.py", line 9, in join
    return gadget(weight)
""" + TEMPLATE.format(left="torch.Size([4, 128])", right="[64, 9]")


def truth(condition, text=PASTE):
    evidence = Evidence.from_paste(read_paste(text))
    message = Text(evidence.message)
    match = message.match(TEMPLATE)
    return truth_of(condition, Scope(evidence, evidence.message, message.values(match)))


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("left == (4, 128) and left[-1] == 2 * right[0]", True),
        ("left[1:] == right[1:]", False),
        ("message.shapes[1] == right and product(left) == 512", True),
        ("left[2] == 1", None),
        ("left[2] == 1 or len(left) == 2", True),
        ("left[2] == 1 and len(left) == 3", False),
        ("not left[2] == 1", None),
        ("left > 3", None),
        ("left[0] / 0", None),
        ("'a' * 999999999", None),
        ("memory.total > GiB", None),
        ("yours.layer == 'fc1' and yours.function == 'validate'", True),
        ("raiser.package == 'torch' and not raiser.is_yours", True),
        ("in_words('lstm')", True),
        ("in_code('lstm')", None),
        ("in_code('hidden=')", True),
        ("in_code('gadget(')", None),
        ("in_library('gadget(')", True),
        ("in_line('self.fc*(')", True),
        ("in_line('hidden')", False),
        ("in_frames('backward')", False),
        ("on('mps')", None),
        ("installed('torch', '<2')", None),  # a comment is not an installed version
    ],
)
def test_three_truth_values(condition, expected):
    assert truth(condition) is expected


def test_frames_that_were_left_out_are_no_evidence():
    assert (
        truth("in_frames('backward')", PASTE.replace('  File "/env', '...\n  File "/env')) is None
    )
    assert truth("in_line('hidden')", PASTE.rpartition("\n")[2]) is None


@pytest.mark.parametrize(
    "condition",
    [
        "9 ** 9",
        "[n for n in left]",
        "left.__class__.__mro__",
        "left.count(1)",
        "lambda: 1",
        "f'{left}'",
        "len(*left)",
        "(a := 1)",
        "left ==",
        "1) + (2; 3",
        "1 + " * 200 + "1",
    ],
)
def test_only_conditions_are_accepted(condition, folder):
    with pytest.raises(BrokenEntry, match="when"):
        read_entry(write_entry(folder, when=condition))


PARTS = ["left", "right", "(", ")", "[", "]", ":", ",", "0", "-1", "''", "'*'", "not", "in", "or"]
PARTS += ["==", "<", "*", "%", *(name.replace("()", "(") for name in sorted(NAMES))]
VALUES = st.sampled_from(["left", "0", "-1", "''", "'*'", "'a'", "()", "None", "message.shapes"])
CALLS = st.builds(
    lambda name, values: f"{name[:-1]}{', '.join(values)})",
    st.sampled_from(sorted(name for name in NAMES if name.endswith("()"))),
    st.lists(VALUES, max_size=3),
)


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=6).map(" ".join) | CALLS)
def test_whatever_parses_has_a_truth_value(condition):
    try:
        parse(condition)
    except ValueError:
        return
    assert truth(condition) in (True, False, None)


SHAPES = st.lists(st.integers(0, 99_999), min_size=2, max_size=5)
FORMS = st.sampled_from([str, lambda s: f"torch.Size({s})", lambda s: "x".join(map(str, s))])


@given(SHAPES, SHAPES, FORMS, st.sampled_from([" ", "\n"]))
def test_shapes_are_read_whole(left, right, form, space):
    text = Text(
        TEMPLATE.format(left=form(left), right=form(right)).replace(" and ", f"{space}and ")
    )
    values = text.values(text.match(TEMPLATE))
    assert (typed(values["left"]), typed(values["right"])) == (tuple(left), tuple(right))


@pytest.mark.parametrize(
    ("template", "message", "values"),
    [
        ("the widget got [{a}, {b}] at last", "the widget got [3, 4] at last", {"a": 3, "b": 4}),
        ("gadget target {n} is too low", "gadget target -1 is too low", {"n": -1}),
        ("'{name}Config' has no such gadget", "'T5Config' has no such gadget", {"name": "T5"}),
        ("the widget wants size {s}", "the widget wants size (4, 1). Why?", {"s": (4, 1)}),
        ("the widget has {n} rows in all", "the widget has 2,048 rows in all", {"n": 2048}),
        ("the widget lacks keys {k}.", "the widget lacks keys 'a', 'b'.", {"k": ("a", "b")}),
        ("the widget asked for {n} more", "the widget asked for 2.00 KiB more", {"n": 2048}),
    ],
)
def test_placeholders_are_typed(template, message, values):
    text = Text(message)
    assert {n: typed(v) for n, v in text.values(text.match(template)).items()} == values


@pytest.mark.parametrize(
    "figures",
    [
        "(GPU 0; 16.00 GiB total capacity; 3.00 GiB already allocated; 512.00 MiB free; "
        "3.50 GiB reserved in total by PyTorch)",
        "GPU 0 has a total capacty of 16.00 GiB of which 512.00 MiB is free. Of the allocated "
        "memory 3.00 GiB is allocated by PyTorch, and 512.00 MiB is reserved by PyTorch but "
        "unallocated.",
    ],
)
def test_memory_in_either_wording(figures):
    memory = {name: shown(size) for name, size in memory_in(figures).items()}
    wanted = {"allocated": "3 GiB", "unallocated": "512 MiB", "elsewhere": "12 GiB"}
    assert wanted.items() <= memory.items()


@pytest.mark.parametrize(
    ("phrase", "is_held"),
    [("val", False), ("val*", True), ("lstm", True), ("stm", False), ("x.view(*-1", True)],
)
def test_phrases_end_at_the_edges_of_words(phrase, is_held):
    assert holds_phrase("value = BiLSTM(x.view(n, -1))", phrase) is is_held


def test_a_librarys_path_is_not_the_users_code(folder):
    write_entry(folder, "by-code", messages=[TEMPLATE], clues={"words": ["torch.tensor"]})
    write_entry(folder, "other", messages=[TEMPLATE])
    base = KnowledgeBase.open()
    assert base.search(PASTE).verdict == "ambiguous"
    assert base.search(f"y = torch.tensor(loss)\n{PASTE}").verdict == "match"


def test_conditions_pick_rule_out_and_speak(folder):
    def add(name, **header):
        write_entry(folder, name, messages=[TEMPLATE], ask=f"Is it {name}?", **header)

    says = ["{memory.total} is never known.", "`{yours.layer}` takes {right[0]}, not {left[1]}."]
    add("doubled", when="left[1] == 2 * right[0]", says=says)
    add("flat", unless="len(left) > 1", frequency="usual")
    add("other")
    base = KnowledgeBase.open()

    answer = base.search(PASTE).to_json()

    first, second = answer["results"]
    assert (answer["verdict"], first["id"], first["stage"]) == ("match", "doubled", "exact")
    assert first["findings"] == ["`fc1` takes 64, not 128."]
    assert first["confidence"] > second["confidence"] > 0
    assert first["confidence"] + second["confidence"] < 1
    other = base.search(PASTE.replace("[64, 9]", "[50, 9]")).results
    assert [(r.card.id, r.findings) for r in other] == [("other", []), ("doubled", [])]


def test_an_entry_that_is_ruled_out_is_not_even_listed(folder):
    write_entry(folder, messages=[TEMPLATE], unless="left[0] == 4")
    answer = KnowledgeBase.open().search(PASTE)
    assert (answer.verdict, answer.results) == ("none", [])


def test_a_lone_entry_is_no_match_until_something_points_to_it(folder):
    write_entry(folder, messages=[TEMPLATE], when=["left[0] == 1", "mentions('one sample')"])
    base = KnowledgeBase.open()
    assert base.search(PASTE).verdict == "ambiguous"
    assert base.search(f"I predict on one sample.\n{PASTE}").verdict == "match"


@pytest.mark.parametrize(
    ("own", "siblings", "problem"),
    [
        ({"unless": "in_message('data point')"}, {}, "rules it out on its run"),
        ({"when": "raiser.is_yours"}, {}, "`when` is false on its run"),
        ({}, {"when": "raiser.function == 'mean'"}, "the `when` of sibling claims its run"),
        ({"unless": "on('mac')"}, {}, "there is no platform mac"),
        ({"says": "{absent} was empty."}, {}, "`absent` is none of its placeholders"),
        ({"when": "in_line('mean(')"}, {"when": "in_line('median(')"}, None),
    ],
)
def test_lint_holds_conditions_against_the_recorded_run(kb, folder, own, siblings, problem):
    path = write_entry(folder, ask="Is it?", **own)
    assert kb("verify", "empty-mean", "--python", sys.executable).returncode == 0
    sibling = write_entry(folder, "sibling", diff=None, ask="Or is it?", **siblings)
    problems = lint([read_entry(path), read_entry(sibling)], {path})
    errors = [found.text for found in problems if not found.warning]
    assert any(problem in error for error in errors) if problem else errors == []


def test_every_library_that_an_entry_names_has_its_version_read(shipped):
    named = {name for card in shipped.cards() for name in [*card.libraries, *card.affected]}
    assert named <= libraries().keys()
    listed = "\n".join(f"{name}==1.2.3" for name in named)
    assert read_paste(listed).versions == dict.fromkeys(named, "1.2.3")
