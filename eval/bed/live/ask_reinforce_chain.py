import torch
import torch.nn as nn
from torch.distributions import Categorical

torch.manual_seed(11)
N_STATES, N_ACTIONS = 6, 2
policy = nn.Sequential(nn.Embedding(N_STATES, 12), nn.Tanh(), nn.Linear(12, N_ACTIONS))
optimizer = torch.optim.Adam(policy.parameters(), lr=1e-2)
log_probs, rewards = [], []


def step(state, action):
    state = min(max(state + (1 if action else -1), 0), N_STATES - 1)
    return state, float(state == N_STATES - 1)


def select_action(state):
    dist = Categorical(logits=policy(torch.tensor(state)))
    action = dist.sample()
    log_probs.append(dist.log_prob(action))
    return action.item()


def finish_episode():
    returns = torch.tensor(rewards).flip(0).cumsum(0).flip(0)
    loss = -(torch.stack(log_probs) * returns).sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    log_probs.clear()
    rewards.clear()


for _ in range(8):
    state = 2
    for _ in range(15):
        state, reward = step(state, select_action(state))
        rewards.append(reward)
    finish_episode()
