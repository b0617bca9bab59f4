import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical

torch.manual_seed(6)
ROWS, COLS = 3, 5
MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
n_states, n_actions = ROWS * COLS, len(MOVES)
expert_states = torch.tensor([0, 1, 2, 3, 4, 9, 14, 13])
expert_actions = torch.tensor([3, 3, 3, 3, 1, 1, 2, 0])


def move(state, action):
    row, col = divmod(state, COLS)
    row, col = row + MOVES[action][0], col + MOVES[action][1]
    row, col = min(max(row, 0), ROWS - 1), min(max(col, 0), COLS - 1)
    return row * COLS + col


class ActorCritic(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Embedding(n_states, 16), nn.Tanh())
        self.pi = nn.Linear(16, n_actions)
        self.v = nn.Linear(16, 1)

    def forward(self, s):
        h = self.body(s)
        return Categorical(logits=self.pi(h)), self.v(h).squeeze(-1)


def pair(s, a):
    return torch.cat([F.one_hot(s, n_states), F.one_hot(a, n_actions)], -1).float()


policy = ActorCritic()
judge = nn.Sequential(nn.Linear(n_states + n_actions, 12), nn.Tanh(), nn.Linear(12, 1))
policy_opt = torch.optim.Adam(policy.parameters(), lr=1e-2)
judge_opt = torch.optim.Adam(judge.parameters(), lr=1e-2)

# warm start by behaviour cloning
F.cross_entropy(policy(expert_states)[0].logits, expert_actions).backward()
policy_opt.step()

for _episode in range(3):
    state, visited, taken = 0, [], []
    log_probs, values = [], []
    for _ in range(12):
        dist, value = policy(torch.tensor(state))
        action = dist.sample()
        visited.append(state)
        taken.append(action)
        log_probs.append(dist.log_prob(action))
        values.append(value)
        state = move(state, action.item())

    own = judge(pair(torch.tensor(visited), torch.stack(taken))).squeeze(1)
    expert = judge(pair(expert_states, expert_actions))
    judge_opt.zero_grad()
    (F.softplus(own).mean() + F.softplus(-expert).mean()).backward()
    judge_opt.step()

    rewards = F.softplus(own).detach()
    advantage = rewards.flip(0).cumsum(0).flip(0) - torch.stack(values)
    actor_loss = -(torch.stack(log_probs) * advantage.detach()).mean()
    critic_loss = advantage.pow(2).mean()
    policy_opt.zero_grad()
    (actor_loss + 0.5 * critic_loss).backward()
    policy_opt.step()
