import copy

import torch
import torch.nn.functional as F
from torch import nn
from torch.distributions import Normal

torch.manual_seed(1)


def mlp(n_in, n_out):
    return nn.Sequential(nn.Linear(n_in, 48), nn.ReLU(), nn.Linear(48, n_out))


class SAC:
    def __init__(self, obs_dim, act_dim):
        self.actor = mlp(obs_dim, 2 * act_dim)
        self.critics = nn.ModuleList(mlp(obs_dim + act_dim, 1) for _ in range(2))
        self.targets = copy.deepcopy(self.critics)
        self.log_alpha = torch.zeros(1, requires_grad=True)
        self.target_entropy = -act_dim
        self.pi_opt = torch.optim.Adam(self.actor.parameters(), 3e-4)
        self.q_opt = torch.optim.Adam(self.critics.parameters(), 3e-4)
        self.alpha_opt = torch.optim.Adam([self.log_alpha], 3e-4)

    def sample(self, obs):
        mu, log_std = self.actor(obs).chunk(2, -1)
        dist = Normal(mu, log_std.clamp(-5, 2).exp())
        u = dist.rsample()
        logp = dist.log_prob(u) - torch.log(1 - u.tanh() ** 2 + 1e-6)
        return u.tanh(), logp.sum(-1, keepdim=True)

    def update(self, obs, act, rew, obs2):
        alpha = self.log_alpha.exp().item()
        with torch.no_grad():
            act2, logp2 = self.sample(obs2)
            next_q = torch.min(*(q(torch.cat([obs2, act2], 1)) for q in self.targets))
        backup = rew + 0.99 * (next_q - alpha * logp2)
        q1_loss, q2_loss = (F.mse_loss(q(torch.cat([obs, act], 1)), backup) for q in self.critics)
        self.q_opt.zero_grad()
        q1_loss.backward()
        q2_loss.backward()
        self.q_opt.step()

        pi, logp = self.sample(obs)
        q_pi = torch.min(*(q(torch.cat([obs, pi], 1)) for q in self.critics))
        self.pi_opt.zero_grad()
        (alpha * logp - q_pi).mean().backward()
        self.pi_opt.step()

        alpha_loss = -(self.log_alpha * (logp.detach() + self.target_entropy)).mean()
        self.alpha_opt.zero_grad()
        alpha_loss.backward()
        self.alpha_opt.step()
        for new, old in zip(self.critics.parameters(), self.targets.parameters(), strict=True):
            old.data.lerp_(new.data, 0.005)


agent = SAC(obs_dim=11, act_dim=2)
joints, goal, replay = torch.randn(9), torch.rand(2), []
for t in range(16):
    obs = torch.cat([joints, goal])
    action = agent.sample(obs)[0].detach()
    joints = 0.95 * joints + F.pad(action.detach(), (0, 7))
    reward = -(joints[:2] - goal).norm().view(1)
    replay.append((obs, action, reward, torch.cat([joints, goal])))
    if t >= 10:
        batch = [replay[i] for i in torch.randperm(len(replay))[:8]]
        agent.update(*map(torch.stack, zip(*batch, strict=True)))
