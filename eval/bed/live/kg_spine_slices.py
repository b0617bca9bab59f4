import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(8620)
rng = np.random.default_rng(8620)
N_SLICES, IN_CHANS, IMG_SIZE, N_LEVELS, N_CLASSES = 4, 3, 10, 5, 3
LABEL2ID = {"Normal/Mild": 0, "Moderate": 1, "Severe": 2}
volumes = [rng.random((d, IMG_SIZE, IMG_SIZE), dtype=np.float32) for d in (9, 14, 11, 17, 8, 12)]
grades = [[str(g) for g in rng.choice(list(LABEL2ID), N_LEVELS)] for _ in volumes]
grades[3][1] = None


class RSNADataset(Dataset):
    def __len__(self):
        return len(volumes)

    def __getitem__(self, idx):
        volume = volumes[idx]
        centres = np.linspace(1, len(volume) - 2, N_SLICES).astype(int)
        x = np.stack([volume[c - 1 : c + 2] for c in centres])
        label = [LABEL2ID.get(g, -100) for g in grades[idx]]
        return torch.from_numpy(x), torch.tensor(label)


class RSNAModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(
            nn.Conv2d(IN_CHANS, 14, 3), nn.GELU(), nn.AdaptiveAvgPool2d(1), nn.Flatten()
        )
        self.level_emb = nn.Embedding(N_LEVELS, 16)
        self.gru = nn.GRU(14, 8, batch_first=True, bidirectional=True)
        self.head = nn.Linear(16, N_CLASSES)

    def forward(self, x):
        bs = x.shape[0]
        feat = self.encoder(x.view(bs * N_SLICES, -1, IMG_SIZE, IMG_SIZE))
        feat, _ = self.gru(feat.view(bs, N_SLICES, -1))
        queries = self.level_emb(torch.arange(N_LEVELS))
        attention = (queries @ feat.transpose(1, 2)).softmax(-1)
        return self.head(attention @ feat)


model = RSNAModel()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
criterion = nn.CrossEntropyLoss(weight=torch.tensor([1.0, 2.0, 4.0]))
train_dl = DataLoader(RSNADataset(), batch_size=2)
for epoch in range(1, 3):
    model.train()
    total_loss = 0
    for x, t in train_dl:
        loss = 0
        y = model(x)
        for level in range(N_LEVELS):
            loss = loss + criterion(y[:, level], t[:, level]) / N_LEVELS
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        total_loss += loss.item()
    print(f"epoch {epoch} train_loss {total_loss / len(train_dl):.4f}")
