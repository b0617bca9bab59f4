import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(13)
POSES = ["tree", "cobra", "plank", "warrior", "bridge"]
N_FRAMES = 6
videos = [(torch.rand(n, 12, 12, 3), POSES[i % 5]) for i, n in enumerate([9, 14, 7, 11] * 2)]
class_to_idx = {name: i for i, name in enumerate(POSES)}


class VideoDataset(Dataset):
    def __init__(self, videos):
        self.videos = videos

    def __len__(self):
        return len(self.videos)

    def __getitem__(self, idx):
        frames, pose = self.videos[idx]
        keep = torch.linspace(0, len(frames) - 1, N_FRAMES).long()
        frames = frames[keep]
        return frames.permute(0, 3, 1, 2), class_to_idx[pose]


class CNNLSTM(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(3, 10, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(2))
        self.lstm = nn.LSTM(40, 14, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(14 * 2, num_classes)

    def forward(self, x):
        b, t, c, h, w = x.shape
        feats = self.cnn(x.reshape(b * t, c, h, w))
        out, _ = self.lstm(feats.reshape(b, t, -1))
        return self.fc(out[:, -1, :])


def train(model, loader, epochs):
    criterion = nn.CrossEntropyLoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
    for epoch in range(epochs):
        for clips, labels in loader:
            loss = criterion(model(clips), labels)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch}: {loss.item():.4f}")


if __name__ == "__main__":
    train_loader = DataLoader(VideoDataset(videos), batch_size=4)
    train(CNNLSTM(num_classes=len(POSES)), train_loader, epochs=2)
