from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.distributions import Categorical


@dataclass
class AgentConfig:
    prices: tuple = (2, 4, 6, 8)
    obs_dim: int = 3
    hidden: int = 16
    gamma: float = 0.95


class Garage:
    def reset(self):
        self.hour, self.occupancy = 18, 0.4
        return self.observe()

    def observe(self):
        return torch.tensor([self.occupancy, 1 - self.occupancy, self.hour / 24]), self.hour % 24

    def step(self, price):
        self.occupancy = min(1.0, 0.6 * self.occupancy + 1 / price)
        self.hour += 1
        return self.observe(), price * self.occupancy, self.hour > 25


class PricingAgent(nn.Module):
    def __init__(self, cfg):
        super().__init__()
        self.cfg, self.hours = cfg, nn.Embedding(24, 4)
        self.body = nn.Sequential(nn.Linear(cfg.obs_dim + 4, cfg.hidden), nn.Tanh())
        self.actor = nn.Linear(cfg.hidden, len(cfg.prices))
        self.critic = nn.Linear(cfg.hidden, 1)
        self.optimizer = torch.optim.Adam(self.parameters(), lr=1e-2)
        self.log_probs, self.values, self.rewards = [], [], []

    def forward(self, readings, hour):
        h = self.body(torch.cat([readings, self.hours(torch.as_tensor(hour))], dim=-1))
        return self.actor(h), self.critic(h).squeeze(-1)

    def imitate(self, readings, hours, charged):
        target = torch.tensor([self.cfg.prices.index(p) for p in charged])
        self.apply_loss(F.cross_entropy(self(readings, hours)[0], target))

    def act(self, obs):
        logits, value = self(*obs)
        dist = Categorical(logits=logits)
        action = dist.sample()
        self.log_probs.append(dist.log_prob(action))
        self.values.append(value)
        return self.cfg.prices[action]

    def apply_loss(self, loss):
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()

    def finish_day(self):
        returns = [0.0]
        for reward in reversed(self.rewards):
            returns.insert(0, reward + self.cfg.gamma * returns[0])
        advantage = torch.tensor(returns[:-1]) - torch.stack(self.values)
        policy_loss = -(torch.stack(self.log_probs) * advantage.detach()).mean()
        self.apply_loss(policy_loss + advantage.pow(2).mean())
        self.log_probs, self.values, self.rewards = [], [], []


torch.manual_seed(8)
agent, garage = PricingAgent(AgentConfig()), Garage()
agent.imitate(torch.rand(6, 3), torch.arange(8, 14), [2, 4, 8, 6, 4, 2])
for _ in range(3):
    obs, done = garage.reset(), False
    while not done:
        obs, revenue, done = garage.step(agent.act(obs))
        agent.rewards.append(revenue)
    agent.finish_day()
