from collections import deque

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical

torch.manual_seed(3)
rng = np.random.default_rng(3)
HISTORY, N_ACTIONS, HORIZON = 4, 5, 12


def render():
    return rng.random((20, 20), dtype=np.float32)


def encoder(in_channels, out_dim):
    return nn.Sequential(
        nn.Conv2d(in_channels, 8, 4, stride=2),
        nn.LeakyReLU(),
        nn.Conv2d(8, 16, 3, stride=2),
        nn.LeakyReLU(),
        nn.Flatten(),
        nn.Linear(16 * 4 * 4, out_dim),
    )


class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = encoder(HISTORY, 32)
        self.pi = nn.Linear(32, N_ACTIONS)
        self.v = nn.Linear(32, 1)

    def forward(self, obs):
        h = F.relu(self.body(obs))
        return Categorical(logits=self.pi(h)), self.v(h).squeeze(-1)


agent = Agent()
predictor, target = encoder(1, 24), encoder(1, 24).requires_grad_(False)
opt = torch.optim.Adam(agent.parameters(), lr=3e-4)
rnd_opt = torch.optim.Adam(predictor.parameters(), lr=1e-4)
frames = deque([render()] * HISTORY, maxlen=HISTORY)

for update in range(2):
    states, actions, log_probs = [], [], []
    for _ in range(HORIZON):
        state = torch.from_numpy(np.stack(frames))
        with torch.no_grad():
            dist, _ = agent(state.unsqueeze(0))
        action = dist.sample()
        states.append(state)
        actions.append(action)
        log_probs.append(dist.log_prob(action))
        frames.append(render())
    states, actions, old_logp = torch.stack(states), torch.cat(actions), torch.cat(log_probs)

    latest = states[:, -1:]
    novelty = (predictor(latest) - target(latest)).pow(2).mean(1)
    rnd_opt.zero_grad()
    novelty.mean().backward()
    rnd_opt.step()
    returns = novelty.detach().flip(0).cumsum(0).flip(0)

    for _ in range(3):
        dist, values = agent(states)
        advantage = returns - values.detach()
        ratio = (dist.log_prob(actions) - old_logp).exp()
        surrogate = torch.min(ratio * advantage, ratio.clamp(0.8, 1.2) * advantage)
        loss = -surrogate.mean() + 0.5 * F.mse_loss(values, returns)
        opt.zero_grad()
        loss.backward()
        opt.step()
    print(update, loss.item())
