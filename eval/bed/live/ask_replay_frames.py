import random

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(24)
torch.manual_seed(24)


def make_net():
    return nn.Sequential(nn.Conv2d(4, 8, 4, 2), nn.ReLU(), nn.Flatten(), nn.Linear(200, 3))


def observe():
    return torch.rand(12, 12)


q_net, target_net = make_net(), make_net()
optimizer = torch.optim.RMSprop(q_net.parameters())
memory = []
state = torch.stack([observe()] * 4)
for _ in range(12):
    with torch.no_grad():
        action = q_net(state.unsqueeze(0)).argmax().item()
    next_state = torch.cat([state[1:], observe().unsqueeze(0)])
    future = target_net(next_state.unsqueeze(0)).max().detach()
    memory.append((state, action, random.random() + 0.99 * future))
    state = next_state
    if len(memory) < 6:
        continue
    states, actions, targets = zip(*random.sample(memory, 6), strict=True)
    q = q_net(torch.stack(states)).gather(1, torch.tensor(actions).unsqueeze(1))
    loss = F.smooth_l1_loss(q.squeeze(1), torch.stack(targets))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
