import random
from collections import deque, namedtuple

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(7)
torch.manual_seed(7)
SIZE, BATCH_SIZE, GAMMA = 5, 8, 0.95
MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]
Transition = namedtuple("Transition", "state action next_state reward")


def observe(row, col):
    board = torch.zeros(2, SIZE, SIZE)
    board[0, row, col] = 1
    board[1, -1, -1] = 1
    return board


class DQN(nn.Module):
    def __init__(self, n_actions):
        super().__init__()
        self.conv = nn.Conv2d(2, 6, 3)
        self.head = nn.Linear(6 * 3 * 3, n_actions)

    def forward(self, x):
        x = F.relu(self.conv(x))
        return self.head(x.view(x.size(0), -1))


policy_net, target_net = DQN(len(MOVES)), DQN(len(MOVES))
target_net.load_state_dict(policy_net.state_dict())
target_net.requires_grad_(False)
optimizer = torch.optim.AdamW(policy_net.parameters(), lr=1e-3)
memory = deque(maxlen=200)


def select_action(state):
    if random.random() < 0.5:
        return random.randrange(len(MOVES))
    with torch.no_grad():
        return policy_net(state.unsqueeze(0)).argmax().item()


def optimize_model():
    if len(memory) < BATCH_SIZE:
        return
    batch = Transition(*zip(*random.sample(memory, BATCH_SIZE), strict=True))
    state_batch = torch.stack(batch.state)
    action_batch = torch.tensor(batch.action).unsqueeze(1)
    q_values = policy_net(state_batch).gather(1, action_batch).squeeze(1)
    next_values = target_net(torch.stack(batch.next_state)).max(1).values
    loss = F.smooth_l1_loss(q_values, torch.tensor(batch.reward) + GAMMA * next_values)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


for _episode in range(3):
    row, col = 0, 0
    state = observe(row, col)
    for _ in range(10):
        action = select_action(state)
        row = min(max(row + MOVES[action][0], 0), SIZE - 1)
        col = min(max(col + MOVES[action][1], 0), SIZE - 1)
        next_state = observe(row, col)
        memory.append(Transition(state, action, next_state, float(row == col == SIZE - 1)))
        state = next_state
        optimize_model()
