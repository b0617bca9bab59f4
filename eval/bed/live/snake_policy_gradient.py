import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical

torch.manual_seed(6)
rng = np.random.default_rng(6)
GAMMA = 0.95


class Snake:
    def reset(self):
        self.t = 0
        return rng.random((10, 10, 3), dtype=np.float32)

    def step(self, action):
        self.t += 1
        return rng.random((10, 10, 3), dtype=np.float32), float(action == 1), self.t >= 6


class Policy(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 8, kernel_size=3)
        self.affine = nn.Linear(8 * 8 * 8, 32)
        self.action_head = nn.Linear(32, 4)
        self.value_head = nn.Linear(32, 1)

    def forward(self, x):
        x = F.relu(self.conv(x))
        x = F.relu(self.affine(x.reshape(x.size(0), -1)))
        return F.softmax(self.action_head(x), dim=-1), self.value_head(x)


env, policy = Snake(), Policy()
optimizer = torch.optim.Adam(policy.parameters(), lr=3e-3)
log_probs, values, rewards = [], [], []

for episode in range(3):
    state, done = env.reset(), False
    while not done:
        obs = torch.from_numpy(state).permute(2, 0, 1).unsqueeze(0)
        probs, value = policy(obs)
        dist = Categorical(probs)
        action = dist.sample()
        state, reward, done = env.step(action.item())
        log_probs.append(dist.log_prob(action))
        values.append(value[0])
        rewards.append(reward)

    R, returns = 0, []
    for r in reversed(rewards):
        R = r + GAMMA * R
        returns.insert(0, R)
    advantage = torch.tensor(returns) - torch.cat(values)
    actor_loss = -(torch.cat(log_probs) * advantage.detach()).mean()
    critic_loss = advantage.pow(2).mean()
    optimizer.zero_grad()
    (actor_loss + critic_loss).backward()
    optimizer.step()
    print("episode", episode, "reward", sum(rewards))
    del log_probs[:], values[:], rewards[:]
