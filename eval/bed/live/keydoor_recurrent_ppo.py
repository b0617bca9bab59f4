import torch
import torch.nn as nn
from torch.distributions import Categorical

torch.manual_seed(2)
SIZE, N_ACTIONS, N_ENVS, HORIZON = 5, 4, 3, 10
MOVES = torch.tensor([[0, 1], [1, 0], [0, -1], [-1, 0]])


class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.cell_emb = nn.Embedding(SIZE * SIZE, 12)
        self.action_emb = nn.Embedding(N_ACTIONS + 1, 4)
        self.core = nn.GRUCell(16, 24)
        self.actor = nn.Linear(24, N_ACTIONS)
        self.critic = nn.Linear(24, 1)

    def forward(self, cell, last_action, h):
        x = torch.cat([self.cell_emb(cell), self.action_emb(last_action)], -1)
        h = self.core(x, h)
        return Categorical(logits=self.actor(h)), self.critic(h).squeeze(-1), h


def collect(pos, h):
    last, steps = torch.full((N_ENVS,), N_ACTIONS), []
    for _ in range(HORIZON):
        cell = pos[:, 0] * SIZE + pos[:, 1]
        dist, value, h = agent(cell, last, h)
        action = dist.sample()
        pos = (pos + MOVES[action]).clamp(0, SIZE - 1)
        reward = (pos.sum(1) == 2 * SIZE - 2).float() - 0.01
        steps.append((cell, last, action, dist.log_prob(action).detach(), value.detach(), reward))
        last = action
    return [torch.stack(column) for column in zip(*steps, strict=True)], pos, h.detach()


def evaluate(cells, lasts, actions, h):
    logps, values = [], []
    for t in range(HORIZON):
        dist, value, h = agent(cells[t], lasts[t], h)
        logps.append(dist.log_prob(actions[t]))
        values.append(value)
    return torch.stack(logps), torch.stack(values)


agent = Agent()
optimizer = torch.optim.Adam(agent.parameters(), lr=2.5e-4)
pos, memory = torch.tensor([[0, 0], [2, 2], [4, 3]]), torch.zeros(N_ENVS, 24)
for update in range(3):
    start = memory
    (cells, lasts, actions, old_logp, old_values, rewards), pos, memory = collect(pos, memory)
    returns = rewards.flip(0).cumsum(0).flip(0)
    advantages = returns - old_values
    for _ in range(3):
        logp, values = evaluate(cells, lasts, actions, start)
        ratio = (logp - old_logp).exp()
        pg_loss = -torch.min(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages).mean()
        v_loss = (values - returns).pow(2).mean()
        optimizer.zero_grad()
        (pg_loss + 0.5 * v_loss).backward()
        optimizer.step()
    print(update, rewards.sum().item())
