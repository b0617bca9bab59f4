import random

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.distributions import Categorical

random.seed(2)
torch.manual_seed(2)


def draw():
    return min(random.randint(1, 13), 10)


class Agent(nn.Module):
    def __init__(self):
        super().__init__()
        self.dealer_card = nn.Embedding(11, 4)
        self.shared = nn.Linear(6, 24)
        self.actor = nn.Linear(24, 2)
        self.critic = nn.Linear(24, 1)
        self.log_probs, self.values = [], []

    def forward(self, hand, showing):
        state = torch.tensor([[sum(hand) / 21, float(1 in hand)]])
        x = torch.cat([state, self.dealer_card(torch.tensor([showing]))], dim=1)
        x = F.relu(self.shared(x))
        return F.softmax(self.actor(x), dim=-1), self.critic(x)

    def select_action(self, hand, showing):
        probs, value = self(hand, showing)
        m = Categorical(probs)
        action = m.sample()
        self.log_probs.append(m.log_prob(action))
        self.values.append(value.view(1))
        return action.item()


def play_hand(agent):
    hand, dealer = [draw(), draw()], [draw()]
    while agent.select_action(hand, dealer[0]) == 1:
        hand.append(draw())
        if sum(hand) > 21:
            return -1.0
    while sum(dealer) < 17:
        dealer.append(draw())
    return 1.0 if sum(dealer) > 21 or sum(hand) > sum(dealer) else -1.0


agent = Agent()
optimizer = torch.optim.Adam(agent.parameters(), lr=0.01)
history = []
for episode in range(40):
    reward = play_hand(agent)
    log_probs = torch.cat(agent.log_probs)
    values = torch.cat(agent.values)
    advantage = reward - values
    actor_loss = -(log_probs * advantage.detach()).mean()
    critic_loss = advantage.pow(2).mean()
    optimizer.zero_grad()
    (actor_loss + critic_loss).backward()
    optimizer.step()
    history.append(values.detach())
    agent.log_probs, agent.values = [], []
    if episode % 20 == 19:
        print(episode, "mean value", torch.cat(history).mean().item())
