import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
SAMPLE_RATE = 2000
NUM_SAMPLES = 1000
N_FFT = 64
files = [(1, 1400, 1), (1, 800, 2), (2, 1000, 3), (1, 1100, 1), (2, 1250, 2), (2, 900, 3)]


class CoughDataset(Dataset):
    def __init__(self, rows):
        self.rows = [(torch.randn(ch, n), status) for ch, n, status in rows]

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, idx):
        signal, status = self.rows[idx]
        signal = signal.mean(0, keepdim=True)
        signal = signal[:, :NUM_SAMPLES]
        signal = F.pad(signal, (0, max(0, NUM_SAMPLES - signal.shape[1])))
        spec = torch.stft(signal, N_FFT, 32, window=torch.hann_window(N_FFT), return_complex=True)
        return spec.abs().log1p(), status - 1


class CNNNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Sequential(nn.Conv2d(1, 8, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.conv2 = nn.Sequential(nn.Conv2d(8, 16, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.flatten = nn.Flatten()
        self.linear = nn.Linear(16 * 8 * 8, 3)

    def forward(self, input_data):
        x = self.conv2(self.conv1(input_data))
        return self.linear(self.flatten(x))


def train_single_epoch(model, data_loader, loss_fn, optimiser):
    for inputs, target in data_loader:
        prediction = model(inputs)
        loss = loss_fn(prediction, target)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"loss: {loss.item()}")


dataset = CoughDataset(files)
cnn = CNNNetwork()
adam = torch.optim.Adam(cnn.parameters(), lr=0.001)
train_single_epoch(cnn, DataLoader(dataset, batch_size=3), nn.CrossEntropyLoss(), adam)

cnn.eval()
example, expected = dataset[0]
with torch.no_grad():
    print(cnn(example.unsqueeze(0)).argmax().item(), expected)
