import numpy as np
import torch
from torch import nn
from torch.distributions import Normal

torch.manual_seed(1)
rng = np.random.default_rng(1)
obs_dim, act_dim = 17, 6


def mlp(n_in, n_out):
    return nn.Sequential(nn.Linear(n_in, 32), nn.ReLU(), nn.Linear(32, n_out))


def simulate(obs, action):
    nxt = 0.9 * obs + 0.1 * rng.normal(size=obs.shape) + 0.05 * action.mean()
    return nxt.astype(np.float32), float(nxt[0] - 0.1 * np.square(action).sum())


class Agent:
    def __init__(self, state_size, action_size):
        self.actor = mlp(state_size, action_size)
        self.q1 = mlp(state_size + action_size, 1)
        self.q2 = mlp(state_size + action_size, 1)
        self.actor_opt = torch.optim.Adam(self.actor.parameters(), 3e-4)
        self.critic_opt = torch.optim.Adam([*self.q1.parameters(), *self.q2.parameters()], 3e-4)
        self.buffer = []

    @torch.no_grad()
    def act(self, obs):
        mean = torch.tanh(self.actor(torch.as_tensor(obs)))
        return Normal(mean, 0.1).sample().clamp(-1, 1)

    def remember(self, *transition):
        self.buffer.append([torch.as_tensor(x, dtype=torch.float32) for x in transition])

    def update(self, batch_size=10):
        batch = [self.buffer[i] for i in rng.choice(len(self.buffer), batch_size, replace=False)]
        s, a, r, s2 = (torch.stack(column) for column in zip(*batch, strict=True))
        with torch.no_grad():
            sa2 = torch.cat([s2, torch.tanh(self.actor(s2))], dim=1)
            y = r.unsqueeze(1) + 0.99 * torch.min(self.q1(sa2), self.q2(sa2))
        sa = torch.cat([s, a], dim=1)
        loss_q1 = (self.q1(sa) - y).pow(2).mean()
        loss_q2 = (self.q2(sa) - y).pow(2).mean()
        self.critic_opt.zero_grad()
        (loss_q1 + loss_q2).backward()
        self.critic_opt.step()

        self.q1.requires_grad_(False)
        pi = torch.tanh(self.actor(s))
        actor_loss = -self.q1(torch.cat([s, pi], dim=1)).mean()
        self.actor_opt.zero_grad()
        actor_loss.backward()
        self.actor_opt.step()
        self.q1.requires_grad_(True)


agent = Agent(obs_dim, act_dim)
obs = rng.normal(size=obs_dim).astype(np.float32)
for step in range(22):
    action = torch.empty(act_dim).uniform_(-1, 1) if step < 6 else agent.act(obs)
    next_obs, reward = simulate(obs, action.detach().numpy())
    agent.remember(obs, action, reward, next_obs)
    obs = next_obs
    if step >= 12:
        agent.update()
