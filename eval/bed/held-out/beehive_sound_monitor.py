import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(5)
SAMPLE_RATE = 2000
NUM_SAMPLES = 2000
STATES = ["queen_present", "queenless", "swarming", "robbing"]
recordings = [
    (torch.randn(2 if i % 3 == 0 else 1, 1600 + 90 * i), STATES[i % 4]) for i in range(16)
]


class HiveDataset(Dataset):
    def __init__(self, items):
        self.items = items
        self.window = torch.hann_window(62)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        signal, state = self.items[index]
        signal = signal.mean(dim=0, keepdim=True)
        signal = signal[:, :NUM_SAMPLES]
        signal = nn.functional.pad(signal, (0, max(0, NUM_SAMPLES - signal.shape[1])))
        spec = torch.stft(signal, 62, hop_length=50, window=self.window, return_complex=True)
        return spec.abs().log1p(), STATES.index(state)


class CNNNetwork(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.conv1 = nn.Sequential(nn.Conv2d(1, 6, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.conv2 = nn.Sequential(nn.Conv2d(6, 12, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.flatten = nn.Flatten()
        self.linear = nn.Linear(12 * 8 * 10, num_classes)

    def forward(self, x):
        x = self.conv2(self.conv1(x))
        return self.linear(self.flatten(x))


def train_single_epoch(model, data_loader, loss_fn, optimiser):
    model.train()
    for inputs, target in data_loader:
        prediction = model(inputs)
        loss = loss_fn(prediction, target)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"loss: {loss.item()}")


def predict(model, spec):
    model.eval()
    with torch.no_grad():
        return STATES[model(spec.unsqueeze(0))[0].argmax()]


dataset = HiveDataset(recordings)
loader = DataLoader(dataset, batch_size=8)
cnn = CNNNetwork(num_classes=len(STATES))
optimiser = torch.optim.Adam(cnn.parameters(), lr=1e-3)
for _ in range(2):
    train_single_epoch(cnn, loader, nn.CrossEntropyLoss(), optimiser)
    print(predict(cnn, dataset[0][0]))
