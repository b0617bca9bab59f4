import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
rng = np.random.default_rng(2)
NUM_FRAMES, SIZE = 8, 16
videos = [rng.integers(0, 255, (n, SIZE, SIZE, 3), dtype=np.uint8) for n in (12, 9, 6, 15) * 2]
annotations = [1, 2, 3, 4, 4, 3, 2, 1]


class Clips(Dataset):
    def __len__(self):
        return len(videos)

    def __getitem__(self, idx):
        frames = videos[idx]
        frames = frames[np.linspace(0, len(frames) - 1, NUM_FRAMES).astype(int)]
        clip = torch.from_numpy(frames).float() / 255
        return clip.permute(3, 0, 1, 2), annotations[idx] - 1


class Net(nn.Module):
    def __init__(self, num_classes=4):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv3d(3, 6, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool3d((1, 2, 2)),
            nn.Conv3d(6, 10, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool3d((1, 2, 2)),
        )
        self.frame_fc = nn.Linear(10 * 4 * 4, 32)
        self.lstm = nn.LSTM(32, 20, batch_first=True)
        self.head = nn.Linear(20, num_classes)

    def forward(self, clip):
        x = self.features(clip).transpose(1, 2).flatten(2)
        x, _ = self.lstm(self.frame_fc(x))
        return self.head(x[:, -1, :])


model = Net()
for p in model.features.parameters():
    p.requires_grad = False
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
criterion = nn.CrossEntropyLoss()
loader = DataLoader(Clips(), batch_size=4)
for epoch in range(2):
    for phase in ("train", "val"):
        model.train(phase == "train")
        running = 0.0
        for clips, labels in loader:
            optimizer.zero_grad()
            with torch.set_grad_enabled(phase == "train"):
                loss = criterion(model(clips), labels)
                if phase == "train":
                    loss.backward()
                    optimizer.step()
            running += loss.item()
        print(epoch, phase, running / len(loader))
