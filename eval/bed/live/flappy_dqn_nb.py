# %% Teaching a bird to flap
import random

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(14)
torch.manual_seed(14)


def get_frame():
    return torch.rand(12, 12)


def play(action):
    return get_frame(), 0.1 - 0.05 * action, random.random() < 0.15


def make_net():
    return nn.Sequential(
        nn.Conv2d(4, 8, 4, stride=2), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 5 * 5, 2)
    )


# %%
policy_net, target_net = make_net(), make_net()
target_net.load_state_dict(policy_net.state_dict())
optimizer = torch.optim.Adam(policy_net.parameters(), lr=1e-3)
memory, GAMMA, BATCH_SIZE = [], 0.99, 6

# %%
state = torch.stack([get_frame()] * 4)
for t in range(25):
    with torch.no_grad():
        action = policy_net(state.unsqueeze(0)).argmax().item()
    if random.random() < 0.3:
        action = random.randrange(2)
    frame, reward, done = play(action)
    next_state = torch.cat([state[1:], frame.unsqueeze(0)])
    with torch.no_grad():
        target = reward + GAMMA * target_net(next_state.unsqueeze(0)).max() * (not done)
    memory.append((state, action, target))
    state = next_state
    if done:
        state = get_frame().repeat(4, 1, 1)
    if len(memory) < BATCH_SIZE:
        continue

    states, actions, targets = zip(*random.sample(memory, BATCH_SIZE), strict=True)
    q_values = policy_net(torch.stack(states))
    chosen = q_values.gather(1, torch.tensor(actions).unsqueeze(1)).squeeze(1)
    loss = F.smooth_l1_loss(chosen, torch.stack(targets))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    if t % 10 == 0:
        print(t, loss.item())
