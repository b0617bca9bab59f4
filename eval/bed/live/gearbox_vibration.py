import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

rng = np.random.default_rng(44)
torch.manual_seed(44)
WINDOW = 64
FAULTS = ["healthy", "chipped", "worn", "cracked"]


def load_rig(faults):
    samples = []
    for label, _ in enumerate(faults):
        signal = rng.normal(0, 1 + label, (rng.integers(400, 440), 3)).astype(np.float32)
        for start in range(0, len(signal) - WINDOW + 1, WINDOW):
            samples.append((torch.tensor(signal[start : start + WINDOW].T), label))
    return samples


class WDCNN(nn.Module):
    def __init__(self, in_channels, num_classes):
        super().__init__()
        self.conv1 = nn.Conv1d(in_channels, 8, kernel_size=9, padding=4)
        self.conv2 = nn.Conv1d(8, 16, kernel_size=3, padding=1)
        self.pool = nn.MaxPool1d(4)
        self.fc1 = nn.Linear(16 * 4, 20)
        self.fc2 = nn.Linear(20, num_classes)

    def forward(self, x):
        x = self.pool(F.relu(self.conv1(x)))
        x = self.pool(F.relu(self.conv2(x)))
        x = x.view(x.size(0), -1)
        return self.fc2(F.relu(self.fc1(x)))


def train(net, samples, epochs):
    optimizer = torch.optim.SGD(net.parameters(), lr=0.02, momentum=0.9)
    for _ in range(epochs):
        for inputs, labels in DataLoader(samples, batch_size=6, shuffle=True):
            optimizer.zero_grad()
            outputs = net(inputs)
            loss = F.cross_entropy(outputs, labels)
            loss.backward()
            optimizer.step()
    return loss.item()


net = WDCNN(3, len(FAULTS))
print("lab rig", train(net, load_rig(FAULTS), 2))

field_faults = [*FAULTS, "misaligned", "dry"]
field = load_rig(field_faults)
for param in net.parameters():
    param.requires_grad = False
net.fc2 = nn.Linear(20, len(field_faults))
print("field unit", train(net, field, 1))

net.eval()
window = field[-1][0]
with torch.no_grad():
    print(field_faults[net(window.unsqueeze(0)).argmax().item()])
