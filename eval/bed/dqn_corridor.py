import random
from collections import deque

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(0)
np.random.seed(0)
torch.manual_seed(0)
GAMMA, BATCH = 0.99, 32


class Corridor:
    def reset(self):
        self.state = np.random.uniform(-0.05, 0.05, 4)
        return self.state, {}

    def step(self, action):
        self.state = self.state + [-0.1, 0.1][action]
        return self.state, 1.0, bool(abs(self.state[0]) > 0.5), False, {}


def build_q():
    return nn.Sequential(nn.Linear(4, 128), nn.ReLU(), nn.Linear(128, 2))


class Agent:
    def __init__(self):
        self.policy_net, self.target_net = build_q(), build_q()
        self.target_net.load_state_dict(self.policy_net.state_dict())
        self.optimizer = torch.optim.Adam(self.policy_net.parameters(), lr=1e-3)
        self.memory = deque(maxlen=10000)

    def act(self, obs, epsilon):
        if random.random() < epsilon:
            return random.randrange(2)
        obs = torch.from_numpy(obs).float().unsqueeze(0)
        return self.policy_net(obs).argmax(dim=1).item()

    def learn(self):
        if len(self.memory) < BATCH:
            return
        batch = random.sample(self.memory, BATCH)
        states = torch.tensor(np.array([e[0] for e in batch]), dtype=torch.float32)
        actions = torch.LongTensor([e[1] for e in batch])
        rewards = torch.FloatTensor([e[2] for e in batch])
        next_states = torch.FloatTensor(np.array([e[3] for e in batch]))
        dones = torch.FloatTensor([e[4] for e in batch])
        q_values = self.policy_net(states).gather(1, actions.unsqueeze(1)).squeeze(1)
        with torch.no_grad():
            next_q = self.target_net(next_states).max(1)[0]
        expected = rewards + GAMMA * next_q * (1 - dones)
        loss = F.smooth_l1_loss(q_values, expected)
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        with torch.no_grad():
            for name, target_param in self.target_net.named_parameters():
                target_param.lerp_(self.policy_net.get_parameter(name), 0.005)


env, agent = Corridor(), Agent()
state, _ = env.reset()
for _ in range(50):
    action = agent.act(state, epsilon=0.3)
    next_state, reward, done, truncated, info = env.step(action)
    agent.memory.append((state, action, reward, next_state, done))
    agent.learn()
    state = env.reset()[0] if done else next_state
