# %% Which chord am I playing?
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(12)
chord_ids = {"Am": 0, "C": 1, "D": 2, "Em": 3, "G": 4}
clips = [
    (torch.randn(1 + (i % 5 == 3), 1500 + 130 * (i % 7)), name)
    for i, name in enumerate(list(chord_ids) * 4)
]
NUM_SAMPLES = 2000


# %%
class ChordDataset(Dataset):
    def __len__(self):
        return len(clips)

    def __getitem__(self, index):
        signal, name = clips[index]
        signal = signal.mean(dim=0, keepdim=True)
        signal = signal[:, :NUM_SAMPLES]
        signal = F.pad(signal, (0, max(0, NUM_SAMPLES - signal.shape[1])))
        spec = torch.stft(signal, 62, 100, window=torch.hann_window(62), return_complex=True)
        return spec.abs().log1p(), chord_ids[name]


train_dl = DataLoader(ChordDataset(), batch_size=10, shuffle=True)

# %%
model = nn.Sequential(
    nn.Conv2d(1, 8, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(8, 12, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Flatten(),
    nn.Linear(12 * 8 * 5, 5),
)
loss_fn = nn.CrossEntropyLoss()
optimiser = torch.optim.Adam(model.parameters(), lr=0.001)

# %%
for i in range(2):
    for spec, target in train_dl:
        prediction = model(spec)
        loss = loss_fn(prediction, target)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print(f"Epoch {i + 1} loss: {loss.item()}")

# %%
sample, expected = ChordDataset()[0]
model.eval()
with torch.no_grad():
    print(model(sample.unsqueeze(0)).argmax().item(), expected)
