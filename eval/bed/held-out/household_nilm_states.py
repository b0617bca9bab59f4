"""Labels every minute of a mains reading with the state of the dishwasher."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(14)
WINDOW, N_STATES, IGNORE = 32, 3, -1
minutes = 400
states = torch.randint(0, N_STATES, (minutes,))
mains = states * 0.8 + torch.rand(minutes)
states[100:110] = IGNORE
hours = torch.arange(minutes) // 15 % 24

starts = range(0, minutes - WINDOW + 1, WINDOW)
windows = [[col[s : s + WINDOW] for col in (mains, hours, states)] for s in starts]


class Disaggregator(nn.Module):
    def __init__(self, width=20):
        super().__init__()
        self.front = nn.Conv1d(1, width, 5, padding=2)
        self.hour = nn.Embedding(24, width)
        self.gru = nn.GRU(width, 14, batch_first=True, bidirectional=True)
        self.head = nn.Linear(14 * 2, N_STATES)

    def forward(self, power, hour):
        z = F.relu(self.front(power.unsqueeze(1))).transpose(1, 2)
        z, _ = self.gru(z + self.hour(hour))
        return self.head(z)


class Trainer:
    def __init__(self, model, accumulate=2):
        self.model, self.accumulate = model, accumulate
        self.opt = torch.optim.RMSprop(model.parameters(), lr=1e-3)
        self.criterion = nn.CrossEntropyLoss(ignore_index=IGNORE)

    def fit(self, loader, epochs):
        for _ in range(epochs):
            loss = 0
            for step, (power, hour, state) in enumerate(loader, 1):
                logits = self.model(power, hour)
                loss = loss + self.criterion(logits.reshape(-1, N_STATES), state.reshape(-1))
                if step % self.accumulate == 0:
                    loss.backward()
                    self.opt.step()
                    self.opt.zero_grad()
                    loss = 0
        return self


Trainer(Disaggregator()).fit(DataLoader(windows, batch_size=3), epochs=2)
