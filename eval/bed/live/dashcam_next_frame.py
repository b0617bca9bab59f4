import torch
from torch import nn

torch.manual_seed(9)
CHUNK = 3
recordings = [torch.rand(n, 16, 16, 3) for n in (10, 13)]
steering = torch.empty(2, 10).uniform_(-1, 1)


class ConvLSTMCell(nn.Module):
    def __init__(self, input_dim, hidden_dim):
        super().__init__()
        self.gates = nn.Conv2d(input_dim + hidden_dim, 4 * hidden_dim, 3, padding=1)

    def forward(self, x, state):
        h, c = state
        i, f, o, g = self.gates(torch.cat([x, h], 1)).chunk(4, 1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        return o.sigmoid() * c.tanh(), c


class Predictor(nn.Module):
    def __init__(self, hidden=6, bins=9):
        super().__init__()
        self.hidden = hidden
        self.cell = ConvLSTMCell(3, hidden)
        self.action = nn.Embedding(bins, hidden)
        self.to_rgb = nn.Conv2d(hidden, 3, 1)

    def reset(self, batch):
        self.state = (torch.zeros(batch, self.hidden, 16, 16),) * 2

    def forward(self, frames, actions):
        outputs = []
        for t in range(frames.size(1)):
            self.state = self.cell(frames[:, t], self.state)
            shift = self.action(actions[:, t])[..., None, None]
            outputs.append(self.to_rgb(self.state[0] + shift).sigmoid())
        return torch.stack(outputs, 1)


video = torch.stack([r[:10] for r in recordings]).permute(0, 1, 4, 2, 3)
actions = (steering * 4).round().long() + 4
model = Predictor()
optimizer = torch.optim.Adam(model.parameters())
for epoch in range(2):
    model.reset(len(video))
    for t in range(0, 9, CHUNK):
        predicted = model(video[:, t : t + CHUNK], actions[:, t : t + CHUNK])
        loss = nn.functional.l1_loss(predicted, video[:, t + 1 : t + CHUNK + 1])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        model.state = tuple(s.detach() for s in model.state)
    print(epoch, float(loss.detach()))
