import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

rng = np.random.default_rng(9)
torch.manual_seed(9)
VITALS = ["hr", "sbp", "spo2", "resp", "temp"]
MAX_HOURS, MAX_CODES, N_CODES = 12, 4, 40
stay_ids = np.repeat(np.arange(24), rng.integers(6, 18, 24))
charts = pd.DataFrame(rng.normal(size=(len(stay_ids), 5)), columns=VITALS).assign(stay=stay_ids)
stays = pd.DataFrame({"age": rng.integers(18, 95, 24), "days": rng.uniform(0.5, 20, 24)})
stays["codes"] = [rng.integers(1, N_CODES, rng.integers(1, 5)).tolist() for _ in range(24)]
stays["decade"] = stays["age"] // 10
stays["label"] = np.digitize(stays["days"], [3, 7, 14])


class StayDataset(Dataset):
    def __len__(self):
        return len(stays)

    def __getitem__(self, idx):
        row = stays.iloc[idx]
        vitals = charts.loc[charts.stay == idx, VITALS].to_numpy()[-MAX_HOURS:]
        vitals = np.pad(vitals, ((MAX_HOURS - len(vitals), 0), (0, 0)))
        codes = row["codes"] + [0] * (MAX_CODES - len(row["codes"]))
        return {
            "vitals": torch.tensor(vitals, dtype=torch.float32),
            "codes": torch.tensor(codes),
            "decade": torch.tensor(row["decade"]),
            "label": torch.tensor(row["label"]),
        }


class StayModel(nn.Module):
    def __init__(self, hidden=14, n_classes=4):
        super().__init__()
        self.lstm = nn.LSTM(len(VITALS), hidden, num_layers=2, batch_first=True)
        self.code_emb = nn.Embedding(N_CODES, 6, padding_idx=0)
        self.age_emb = nn.Embedding(10, 3)
        self.fc = nn.Linear(hidden + 6 + 3, n_classes)

    def forward(self, batch):
        _, (h_n, _) = self.lstm(batch["vitals"])
        static = [self.code_emb(batch["codes"]).sum(1), self.age_emb(batch["decade"])]
        return self.fc(torch.cat([h_n[-1], *static], dim=1))


def main():
    loader = DataLoader(StayDataset(), batch_size=8, shuffle=True)
    model = StayModel()
    optimizer = torch.optim.Adam(model.parameters())
    criterion = nn.CrossEntropyLoss()
    for epoch in range(2):
        for batch in loader:
            optimizer.zero_grad()
            logits = model(batch)
            loss = criterion(logits, batch["label"])
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch} loss {loss.item():.4f}")


if __name__ == "__main__":
    main()
