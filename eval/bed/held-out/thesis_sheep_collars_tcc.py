import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(0)
np.random.seed(0)


class Config:
    input_channels = 3
    final_out_channels = 12
    features_len = 10
    num_classes = 4
    window = 40
    batch_size = 6


class base_Model(nn.Module):
    def __init__(self, configs):
        super().__init__()
        self.conv_block = nn.Sequential(
            nn.Conv1d(configs.input_channels, 8, 5, padding=2),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(8, configs.final_out_channels, 5, padding=2),
            nn.MaxPool1d(2),
        )
        self.logits = nn.Linear(
            configs.features_len * configs.final_out_channels, configs.num_classes
        )

    def forward(self, x_in):
        features = self.conv_block(x_in).flatten(1)
        return self.logits(features), features


def make_windows(recordings):
    samples = []
    for signal, behaviour in recordings:
        for start in range(0, len(signal) - Config.window + 1, Config.window):
            chunk = torch.from_numpy(signal[start : start + Config.window]).float()
            samples.append((chunk.T, behaviour - 1))
    return samples


def model_train(model, optimizer, loader, training_mode):
    model.train()
    for data, labels in loader:
        optimizer.zero_grad()
        if training_mode == "self_supervised":
            _, z1 = model(data * 1.1)
            _, z2 = model(data + 0.1 * torch.randn_like(data))
            similarity = F.normalize(z1) @ F.normalize(z2).T / 0.2
            loss = F.cross_entropy(similarity, torch.arange(len(data)))
        else:
            predictions, _ = model(data)
            loss = F.cross_entropy(predictions, labels)
        loss.backward()
        optimizer.step()
    return loss.item()


ethogram = {1: "grazing", 2: "ruminating", 3: "walking", 4: "lying"}
recordings = [(np.random.randn(165 + 7 * code, 3), code) for code in ethogram]
train_dl = DataLoader(make_windows(recordings), Config.batch_size, shuffle=True)
model = base_Model(Config)
model_train(model, torch.optim.Adam(model.parameters(), 3e-4), train_dl, "self_supervised")

for name, param in model.named_parameters():
    param.requires_grad = name.startswith("logits")
linear_optimizer = torch.optim.Adam(model.parameters(), 1e-3)
for epoch in range(2):
    print(epoch, model_train(model, linear_optimizer, train_dl, "train_linear"))
