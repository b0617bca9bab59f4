import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(25)
videos = [torch.rand(n, 3, 12, 12) for n in (8, 11, 9, 14)]
dataset = []
for label, frames in enumerate(videos):
    frames = frames[torch.linspace(0, len(frames) - 1, 6).long()]
    dataset.append((frames, label))


class C3D(nn.Module):
    def __init__(self, num_classes=2):
        super().__init__()
        self.conv = nn.Conv3d(3, 4, kernel_size=3, padding=1)
        self.pool = nn.MaxPool3d(2)
        self.fc = nn.Linear(4 * 3 * 6 * 6, num_classes)

    def forward(self, x):
        x = self.pool(torch.relu(self.conv(x)))
        return self.fc(x.reshape(-1, self.fc.in_features))


model = C3D(num_classes=4)
for clips, y in DataLoader(dataset, batch_size=2):
    logits = model(clips.permute(0, 2, 1, 3, 4))
    nn.functional.cross_entropy(logits, y).backward()
