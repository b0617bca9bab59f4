import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(2)
STROKES = ["serve", "forehand", "backhand", "volley", "smash"]
N_FRAMES = 6


def load_clip(length):
    frames, flow = torch.rand(length, 16, 16, 3), torch.randn(length, 2, 16, 16)
    keep = torch.linspace(0, length - 1, N_FRAMES).long()
    return frames[keep].permute(0, 3, 1, 2), flow[keep]


class TwoStream(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.spatial = nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten())
        self.lstm = nn.LSTM(36, 10, batch_first=True)
        self.temporal = nn.Sequential(nn.Conv3d(2, 8, 3), nn.ReLU(), nn.AdaptiveAvgPool3d(1))
        self.fc = nn.Linear(10 + 8, n_classes)

    def forward(self, rgb, flow):
        b, t = rgb.shape[:2]
        steps = self.spatial(rgb.flatten(0, 1)).view(b, t, -1)
        out, _ = self.lstm(steps)
        motion = self.temporal(flow.transpose(1, 2)).flatten(1)
        return self.fc(torch.cat([out[:, -1], motion], dim=1))


class Solver:
    def __init__(self, model, lr=0.01):
        self.model = model
        self.criterion = nn.CrossEntropyLoss()
        self.optimizer = torch.optim.SGD(model.parameters(), lr=lr, momentum=0.9)

    def run_epoch(self, loader, phase):
        self.model.train(phase == "train")
        correct = 0
        for rgb, flow, label in loader:
            with torch.set_grad_enabled(phase == "train"):
                scores = self.model(rgb, flow)
                loss = self.criterion(scores, label)
            if phase == "train":
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
            correct += (scores.argmax(1) == label).sum().item()
        return correct / len(loader.dataset)


annotations = [(14, 1), (9, 2), (20, 3), (7, 4), (11, 5), (16, 2), (12, 1), (8, 5)]
clips = [(*load_clip(length), stroke - 1) for length, stroke in annotations]
loaders = {"train": DataLoader(clips, batch_size=4), "val": DataLoader(clips[:4], batch_size=4)}
solver = Solver(TwoStream(len(STROKES)))
for epoch in range(2):
    for phase, loader in loaders.items():
        print(epoch, phase, solver.run_epoch(loader, phase))
