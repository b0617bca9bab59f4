"""What the autograd graph says about the shape of the failing call's input."""

import pytest
from test_capture import crash_of, nn, raised_by, torch

from kb.conditions.live import Live
from kb.live import capture
from kb.live.facts import facts

LABELS = torch.tensor([0, 1, 2, 1])


def scored(reshape):
    """Four sequences of six steps, through a reshape and a head, against four labels."""

    def run():
        rows = reshape(nn.Linear(3, 8)(torch.rand(4, 6, 3)).relu())
        nn.functional.cross_entropy(nn.Linear(rows.shape[-1], 3)(rows), LABELS)

    return run


@pytest.mark.parametrize(
    ("reshape", "kind", "before", "axes"),
    [
        (lambda x: x.view(-1, 16), "view", (4, 6, 8), ()),
        (lambda x: x[-1], "select", (4, 6, 8), (0,)),
        (lambda x: x.mean(-3), "pool", (4, 6, 8), (0,)),
        (lambda x: torch.cat([x[:, 0], x[:, 1]]), "cat", None, (0,)),
        (lambda x: x.permute(1, 0, 2).sum(1), "transpose", None, (0, 1)),
    ],
)
def test_the_step_that_changed_the_rows_is_found(reshape, kind, before, axes):
    live = Live(crash_of(scored(reshape)))
    found = [live.lookup(f"history.rows_{part}") for part in ("kind", "before", "axes")]
    assert found == [kind, before, axes]


def test_what_a_layer_does_inside_is_no_step():
    def with_too_few_labels():
        steps, _ = nn.LSTM(3, 5, batch_first=True)(torch.rand(4, 6, 3))
        nn.functional.cross_entropy(nn.Linear(5, 3)(steps)[:, -1], LABELS[:3])

    live = Live(crash_of(with_too_few_labels))
    assert live.lookup("history.kinds") == ("select", "linear", "recurrent")
    assert live.lookup("history.layer_weight") == (3, 5)


def test_without_gradients_there_is_no_history():
    live = Live(crash_of(torch.no_grad()(scored(lambda x: x[-1]))))
    assert (live.lookup("history.kinds"), live.lookup("history.rows_kind")) == ((), "")


def test_it_is_shown_and_settles_the_cause(shipped):
    action = scored(lambda x: x[-1])
    assert (
        facts(crash_of(action))["where [6, 3] came from"] == "one slice of [4, 6, 8] along axis 0"
    )
    first = shipped.search(raised_by(action)).results[0]
    assert first.card.id == "sequence-reduced-along-the-wrong-axis"


def test_no_saved_tensor_is_unpacked_and_a_custom_node_is_not_read():
    ran = []

    class Own(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            type(ctx)._saved_dim = property(lambda _: ran.append("dim"))
            return x * 2

    def fail():
        with torch.autograd.graph.saved_tensors_hooks(lambda x: x, ran.append):
            scored(lambda x: Own.apply(x).view(-1, 16))()

    [description] = capture.describe(raised_by(fail))
    assert ran == []
    assert [step["name"] for step in description["history"]["operations"]] == ["Addmm", "View"]


def test_a_long_graph_is_cut_short():
    def turned_often(x):
        for _ in range(5000):
            x = x.transpose(1, 2)
        return x[0]

    assert len(crash_of(scored(turned_often)).history.operations) == capture.MOST_OPERATIONS
