import lightning as L
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

L.seed_everything(12)
SECONDS = 4
STATES = {1: "baseline", 2: "stress", 3: "amusement"}
recordings = [
    {"bvp": np.random.randn(rate * SECONDS), "rate": rate, "state": 1 + i % 3}
    for i, rate in enumerate([64, 64, 32, 64] * 6)
]


def resample(signal, rate, to=32):
    grid = np.arange(0, SECONDS, 1 / to)
    return np.interp(grid, np.arange(len(signal)) / rate, signal)


class PulseDataset(Dataset):
    def __init__(self, items):
        self.items = items

    def __len__(self):
        return len(self.items)

    def __getitem__(self, i):
        item = self.items[i]
        pulse = resample(item["bvp"], item["rate"])
        x = torch.tensor(pulse, dtype=torch.float32).unsqueeze(0)
        return x, item["state"] - 1


class StressClassifier(L.LightningModule):
    def __init__(self, n_states):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv1d(1, 10, 7, padding=3), nn.ReLU(), nn.MaxPool1d(8))
        self.gru = nn.GRU(10, 12, batch_first=True)
        self.fc = nn.Linear(12, n_states)

    def forward(self, x):
        seq, hidden = self.gru(self.cnn(x).permute(0, 2, 1))
        return self.fc(hidden[-1] + seq.mean(1))

    def training_step(self, batch, batch_idx):
        x, y = batch
        logits = self(x)
        loss = F.cross_entropy(logits, y)
        self.log("train_loss", loss)
        return loss

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), lr=1e-3)


trainer = L.Trainer(
    max_epochs=2,
    accelerator="cpu",
    logger=False,
    enable_checkpointing=False,
    enable_progress_bar=False,
    enable_model_summary=False,
)
trainer.fit(StressClassifier(len(STATES)), DataLoader(PulseDataset(recordings), batch_size=6))
