import copy
import random
from collections import deque

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(0)
torch.manual_seed(0)
rng = np.random.default_rng(0)


class Lander:
    n_obs, n_actions = 8, 4

    def reset(self):
        self.state = rng.normal(size=8).astype(np.float32)
        return self.state

    def step(self, action):
        self.state = np.roll(self.state, action) * 0.9
        return self.state, -abs(float(self.state[0])), rng.random() < 0.15


class DuelingNet(nn.Module):
    def __init__(self, state_size, action_size):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(state_size, 64), nn.ReLU(), nn.Linear(64, 32))
        self.value = nn.Linear(32, 1)
        self.advantage = nn.Linear(32, action_size)

    def forward(self, x):
        x = F.relu(self.body(x))
        adv = self.advantage(x)
        return self.value(x) + adv - adv.mean(-1, keepdim=True)


env = Lander()
policy_net = DuelingNet(env.n_obs, env.n_actions)
target_net = copy.deepcopy(policy_net).requires_grad_(False)
optimizer = torch.optim.Adam(policy_net.parameters(), lr=5e-4)
memory = deque(maxlen=500)


def learn():
    s, a, r, s2, done = zip(*random.sample(memory, 16), strict=True)
    states, next_states = torch.stack(s), torch.stack(s2)
    q = policy_net(states).gather(1, torch.tensor(a).unsqueeze(1)).squeeze(1)
    best = target_net(next_states).max(1).values
    target = torch.tensor(r) + 0.99 * best * ~torch.tensor(done)
    loss = F.smooth_l1_loss(q, target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


state = torch.from_numpy(env.reset())
for step in range(40):
    with torch.no_grad():
        greedy = policy_net(state).argmax().item()
    action = random.randrange(env.n_actions) if random.random() < 0.3 else greedy
    obs, reward, done = env.step(action)
    next_state = torch.from_numpy(obs)
    memory.append((state, action, reward, next_state, done))
    state = torch.from_numpy(env.reset()) if done else next_state
    if len(memory) >= 16:
        learn()
    if step % 10 == 0:
        target_net.load_state_dict(policy_net.state_dict())
