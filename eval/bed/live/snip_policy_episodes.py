import torch
import torch.nn as nn
from torch.distributions import Categorical

torch.manual_seed(16)


class Agent:
    def __init__(self, n_states, n_actions):
        self.net = nn.Sequential(nn.Linear(n_states, 16), nn.ReLU(), nn.Linear(16, n_actions))
        self.optimizer = torch.optim.Adam(self.net.parameters())
        self.log_probs = []

    def act(self, state):
        obs = torch.eye(9)[state].unsqueeze(0)
        dist = Categorical(logits=self.net(obs))
        action = dist.sample()
        self.log_probs.append(dist.log_prob(action))
        return action.item()

    def learn(self, reward):
        loss = -(torch.cat(self.log_probs) * reward).sum()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        self.log_probs = []


agent = Agent(9, 2)
for _ in range(3):
    position = 4
    for _ in range(4):
        position += 2 * agent.act(position) - 1
    agent.learn(position - 4)
