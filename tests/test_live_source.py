"""What the user's source says at a crash, on scripts that really run."""

import runpy
import textwrap

import pytest
from test_capture import crash_of

from kb.conditions.live import Live

START = "import torch\nfrom torch import nn\n"
TOWERS = """
    class Towers(nn.Module):
        def __init__(self):
            super().__init__()
            self.left, self.right = nn.Linear(3, 2), nn.Linear(5, 2)

        def forward(self, users, items):
            return self.left(users) + self.right(items)

    model = Towers()
    user_rows, item_rows, other = torch.rand(2, 3), torch.rand(2, 5), torch.rand(2, 4)
"""
TRAINED = """
    model = nn.Linear(3, 1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    x = torch.rand(4, 3)
"""


@pytest.fixture
def seen(tmp_path):
    def look_up(name, *parts):
        script = tmp_path / f"script{len(list(tmp_path.iterdir()))}.py"
        script.write_text(START + "\n".join(map(textwrap.dedent, parts)))
        return Live(crash_of(lambda: runpy.run_path(str(script)))).lookup(name)

    return look_up


def test_arguments_in_each_others_place(seen):
    swapped = seen("flow.swapped", TOWERS, "model(item_rows, user_rows)")
    assert swapped == "`item_rows` stands where `users` is expected"
    assert seen("flow.swapped", TOWERS, "model(other, item_rows)") == ""


def test_results_that_are_unpacked_in_another_order(seen):
    script = """
        def step():
            scores = model(x)
            loss, accuracy = scores.sum(), (scores > 0).float().mean()
            return loss, accuracy

        accuracy, loss = step()
        loss.backward()
    """
    assert seen("flow.swapped", TRAINED, script) == "`accuracy` stands where `loss` is expected"


def test_a_function_that_is_only_called_without_gradients(seen):
    script = """
        kept = []

        def act():
            kept.append(model(x))

        with torch.no_grad():
            act()
        loss = torch.stack(kept).sum()
        loss.backward()
        optimizer.step()
    """
    assert seen("flow.without_grad", TRAINED, script) == "kept.append(model(x))"


def test_no_grad_is_not_blamed_where_enable_grad_undoes_it(seen):
    script = """
        with torch.no_grad():
            with torch.enable_grad():
                loss = model(x).detach().sum()
                loss.backward()
    """
    assert seen("flow.without_grad", TRAINED, script) == ""
    assert seen("flow.cut", TRAINED, script) == "loss = model(x).detach().sum()"


def test_a_result_from_before_the_updates_is_not_one_that_two_losses_share(seen):
    script = """
        hidden = model(x).tanh()
        for row in range(2):
            loss = hidden[row].sum()
            loss.backward()
            {}
    """
    assert seen("flow.shared", TRAINED, script.format("optimizer.step()")) == ""
    assert seen("flow.shared", TRAINED, script.format("print(row)")) == "hidden"


def test_an_input_that_another_model_made(seen):
    script = """
        maker, judge = nn.Sequential(nn.Conv2d(2, 3, 1)), nn.Conv2d(1, 2, 1)
        fake = maker(torch.rand(1, 2, 4, 4))
        judge(fake.detach())
    """
    assert seen("flow.made_by", script) == "maker"
