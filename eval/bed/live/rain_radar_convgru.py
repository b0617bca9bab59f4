import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(5)
cfg = {"seq_len": 4, "hidden": 6, "levels": 4, "batch": 2}
radar = torch.rand(14, 10, 10) * 12


class RadarDataset(Dataset):
    def __init__(self, frames, seq_len):
        self.frames, self.seq_len = frames, seq_len

    def __len__(self):
        return len(self.frames) - self.seq_len

    def __getitem__(self, i):
        clip = self.frames[i : i + self.seq_len + 1]
        level = torch.bucketize(clip[-1], torch.tensor([0.5, 2.0, 8.0]))
        return clip[:-1].unsqueeze(1) / 12, level


class ConvGRUCell(nn.Module):
    def __init__(self, in_ch, hid_ch):
        super().__init__()
        self.gates = nn.Conv2d(in_ch + hid_ch, 2 * hid_ch, 3, padding=1)
        self.candidate = nn.Conv2d(in_ch + hid_ch, hid_ch, 3, padding=1)

    def forward(self, x, h):
        z, r = torch.sigmoid(self.gates(torch.cat([x, h], 1))).chunk(2, 1)
        n = torch.tanh(self.candidate(torch.cat([x, r * h], 1)))
        return (1 - z) * h + z * n


class Nowcaster(nn.Module):
    def __init__(self, hidden, levels):
        super().__init__()
        self.hidden = hidden
        self.cell = ConvGRUCell(1, hidden)
        self.readout = nn.Conv2d(hidden, levels, 1)
        self.state = None

    def forward(self, x):
        b, t, _, height, width = x.shape
        if self.state is None:
            self.state = x.new_zeros(b, self.hidden, height, width)
        for step in range(t):
            self.state = self.cell(x[:, step], self.state)
        return self.readout(self.state)


def train_epoch(model, loader, optimizer):
    for frames, target in loader:
        model.state = None
        logits = model(frames)
        loss = F.cross_entropy(logits, target)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return loss.item()


if __name__ == "__main__":
    model = Nowcaster(cfg["hidden"], cfg["levels"])
    loader = DataLoader(RadarDataset(radar, cfg["seq_len"]), batch_size=cfg["batch"])
    print(train_epoch(model, loader, torch.optim.Adam(model.parameters())))
