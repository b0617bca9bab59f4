import copy
import random
from collections import deque

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(0)
torch.manual_seed(0)
SIDE, N_ACTIONS, GAMMA, BATCH = 5, 4, 0.95, 8
MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Taxi:
    def reset(self):
        self.row, self.col = random.randrange(SIDE), random.randrange(SIDE)
        return self.row * SIDE + self.col

    def step(self, action):
        self.row = min(max(self.row + MOVES[action][0], 0), SIDE - 1)
        self.col = min(max(self.col + MOVES[action][1], 0), SIDE - 1)
        done = (self.row, self.col) == (2, 2)
        return self.row * SIDE + self.col, 10.0 if done else -1.0, done


class QNetwork(nn.Module):
    def __init__(self, n_states, n_actions):
        super().__init__()
        self.emb = nn.Embedding(n_states, 12)
        self.fc1 = nn.Linear(12, 32)
        self.value = nn.Linear(32, 1)
        self.advantage = nn.Linear(32, n_actions)

    def forward(self, state):
        h = F.relu(self.fc1(self.emb(state)))
        adv = self.advantage(h)
        return self.value(h) + adv - adv.mean(-1, keepdim=True)


env = Taxi()
policy_net = QNetwork(SIDE * SIDE, N_ACTIONS)
target_net = copy.deepcopy(policy_net)
optimizer = torch.optim.Adam(policy_net.parameters(), lr=1e-3)
target_net.requires_grad_(False)
memory = deque(maxlen=500)


def optimize_model():
    s, a, r, s2, d = zip(*random.sample(memory, BATCH), strict=True)
    states, next_states = torch.stack(s), torch.stack(s2)
    actions, rewards, dones = torch.tensor(a), torch.tensor(r), torch.tensor(d)
    q = policy_net(states).gather(1, actions.unsqueeze(1)).squeeze(1)
    with torch.no_grad():
        best = policy_net(next_states).argmax(1, keepdim=True)
        target = rewards + GAMMA * target_net(next_states).gather(1, best).squeeze(1) * ~dones
    loss = F.smooth_l1_loss(q, target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


for episode in range(8):
    state = torch.tensor(env.reset())
    for _ in range(10):
        greedy = policy_net(state).argmax().item()
        action = random.randrange(N_ACTIONS) if random.random() < 0.7 else greedy
        obs, reward, done = env.step(action)
        next_state = torch.tensor(obs)
        memory.append((state, action, reward, next_state, done))
        state = next_state
        if len(memory) >= BATCH:
            optimize_model()
        if done:
            break
    if episode % 2 == 0:
        target_net.load_state_dict(policy_net.state_dict())
