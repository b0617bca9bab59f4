import torch
import torch.nn as nn
from torch.distributions import Categorical

torch.manual_seed(7)
SIZE, GAMMA = 4, 0.95
MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]


class Pond:
    def reset(self):
        self.row, self.col, self.t = 2, 2, 0
        return self.observe()

    def observe(self):
        return self.row * SIZE + self.col

    def step(self, action):
        self.row = min(max(self.row + MOVES[action][0], 0), SIZE - 1)
        self.col = min(max(self.col + MOVES[action][1], 0), SIZE - 1)
        self.t += 1
        won = self.row == self.col == SIZE - 1
        return self.observe(), 1.0 if won else -0.05, won or self.t >= 12


class Policy(nn.Module):
    def __init__(self, n_states, n_actions):
        super().__init__()
        self.embed = nn.Embedding(n_states, 8)
        self.affine = nn.Linear(8, 24)
        self.action_head = nn.Linear(24, n_actions)
        self.value_head = nn.Linear(24, 1)

    def forward(self, state):
        x = torch.relu(self.affine(self.embed(state)))
        return torch.softmax(self.action_head(x), -1), self.value_head(x)


env = Pond()
policy = Policy(SIZE * SIZE, len(MOVES))
optimizer = torch.optim.Adam(policy.parameters(), lr=1e-2)
log_probs, values, rewards = [], [], []


def select_action(state):
    probs, value = policy(torch.tensor([state]))
    m = Categorical(probs)
    action = m.sample()
    log_probs.append(m.log_prob(action))
    values.append(value[0])
    return action.item()


def finish_episode():
    running, returns = 0.0, []
    for r in reversed(rewards):
        running = r + GAMMA * running
        returns.insert(0, running)
    advantage = torch.tensor(returns) - torch.cat(values)
    actor_loss = -(torch.cat(log_probs) * advantage.detach()).sum()
    critic_loss = advantage.pow(2).sum()
    optimizer.zero_grad()
    (actor_loss + critic_loss).backward()
    optimizer.step()
    del log_probs[:], values[:], rewards[:]


for episode in range(6):
    state, done = env.reset(), False
    while not done:
        state, reward, done = env.step(select_action(state))
        rewards.append(reward)
    print(episode, sum(rewards))
    finish_episode()
