import copy
import random

import torch
import torch.nn.functional as F
from torch import nn

random.seed(0)
torch.manual_seed(0)
N_AGENTS, OBS, ACT, GAMMA = 2, 5, 2, 0.95


class Harbour:
    def reset(self):
        self.state = torch.randn(N_AGENTS, OBS)
        return self.state

    def step(self, actions):
        self.state = self.state + 0.1 * actions.sum(1, keepdim=True)
        return self.state, -self.state.abs().mean(1)


class Critic(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(N_AGENTS * (OBS + ACT), 32)
        self.fc2 = nn.Linear(32, 1)

    def forward(self, obs, actions):
        x = torch.cat([obs.flatten(1), actions.flatten(1)], dim=1)
        return self.fc2(F.relu(self.fc1(x))).squeeze(1)


class Agent:
    def __init__(self):
        self.actor = nn.Sequential(nn.Linear(OBS, 16), nn.ReLU(), nn.Linear(16, ACT), nn.Tanh())
        self.critic = Critic()
        self.target_critic = copy.deepcopy(self.critic).requires_grad_(False)
        self.actor_opt = torch.optim.Adam(self.actor.parameters(), lr=1e-3)
        self.critic_opt = torch.optim.Adam(self.critic.parameters(), lr=1e-3)


def joint_action(obs):
    return torch.stack([a.actor(obs[..., i, :]) for i, a in enumerate(agents)], dim=-2)


def learn(batch):
    obs, act, rew, nxt = (torch.stack(column) for column in zip(*batch, strict=True))
    with torch.no_grad():
        next_act = joint_action(nxt)
    for i, agent in enumerate(agents):
        target = rew[:, i] + GAMMA * agent.target_critic(nxt, next_act)
        critic_loss = F.mse_loss(agent.critic(obs, act), target)
        agent.critic_opt.zero_grad()
        critic_loss.backward()
        agent.critic_opt.step()

        actor_loss = -agent.critic(obs, joint_action(obs)).mean()
        agent.actor_opt.zero_grad()
        actor_loss.backward()
        agent.actor_opt.step()


env, agents, buffer = Harbour(), [Agent() for _ in range(N_AGENTS)], []
state = env.reset()
for _ in range(8):
    actions = joint_action(state).detach()
    next_state, reward = env.step(actions)
    buffer.append((state, actions, reward, next_state))
    state = next_state
    if len(buffer) >= 6:
        learn(random.sample(buffer, 6))
