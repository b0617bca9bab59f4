import random

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(4)
torch.manual_seed(4)
ROWS, COLS = 6, 7


def encode(board, player):
    return torch.stack([board == player, board == -player, board == 0]).float()


class PolicyValueNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(3, 16, 3, padding=1)
        self.policy_conv = nn.Conv2d(16, 2, 1)
        self.policy_fc = nn.Linear(2 * ROWS * COLS, COLS)
        self.value_conv = nn.Conv2d(16, 1, 1)
        self.value_fc = nn.Linear(ROWS * COLS, 1)

    def forward(self, planes):
        x = F.relu(self.stem(planes))
        p = F.relu(self.policy_conv(x))
        v = F.relu(self.value_conv(x))
        return self.policy_fc(p.flatten(1)), self.value_fc(v.flatten(1)).tanh().squeeze(1)


def self_play(net):
    board, player, history = torch.zeros(ROWS, COLS), 1, []
    for _ in range(random.randint(8, 16)):
        planes = encode(board, player)
        with torch.no_grad():
            logits, _ = net(planes[None])
        col = torch.multinomial(logits[0].softmax(0) * (board[0] == 0), 1).item()
        row = int((board[:, col] == 0).sum()) - 1
        board[row, col] = player
        history.append((planes, col, player))
        player = -player
    winner = board[:, 2:5].sum().sign().item()
    boards, moves, players = zip(*history, strict=True)
    return torch.stack(boards), torch.tensor(moves), torch.tensor(players) * winner


def train(net, games):
    optimizer = torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9)
    boards, moves, results = (torch.cat(part) for part in zip(*games, strict=True))
    boards = torch.cat([boards, boards.flip(-1)])
    moves = torch.cat([moves, COLS - 1 - moves])
    results = results.repeat(2)
    for idx in torch.randperm(len(results)).split(16):
        logits, value = net(boards[idx])
        loss = F.cross_entropy(logits, moves[idx]) + F.mse_loss(value, results[idx])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


net = PolicyValueNet()
for _ in range(2):
    train(net, [self_play(net) for _ in range(3)])
