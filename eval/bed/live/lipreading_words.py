import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(11)
WORDS = ["about", "between", "country", "during", "every", "family"]
T = 7
crops = [torch.rand(T, 3, 18 + i % 3, 22 + i % 2) for i in range(10)]


def preprocess(video):
    video = video.mean(1, keepdim=True)
    video = F.interpolate(video, size=(16, 16), mode="bilinear")
    return (video - 0.42) / 0.17


class LipNet(nn.Module):
    def __init__(self, n_words):
        super().__init__()
        self.frontend = nn.Sequential(
            nn.Conv2d(1, 6, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(6, 12, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
        )
        self.position = nn.Embedding(T, 12)
        self.temporal = nn.Conv1d(12, 18, 3, padding=1)
        self.fc = nn.Linear(18, n_words)

    def forward(self, video):
        b, t = video.shape[:2]
        x = self.frontend(video.flatten(0, 1)).view(b, t, -1)
        x = x + self.position(torch.arange(t))
        x = self.temporal(x.transpose(1, 2)).relu().transpose(1, 2)
        return self.fc(x.mean(1))


@torch.no_grad()
def accuracy(model, loader):
    hits = sum((model(v).argmax(1) == y).sum().item() for v, y in loader)
    return hits / len(loader.dataset)


dataset = [(preprocess(v), i % len(WORDS)) for i, v in enumerate(crops)]
loader = DataLoader(dataset, batch_size=4)
model = LipNet(n_words=3)
model.requires_grad_(False)
model.fc = nn.Linear(model.fc.in_features, len(WORDS))
optimizer = torch.optim.Adam(model.parameters(), lr=3e-4)
for _ in range(2):
    for video, word in loader:
        loss = F.nll_loss(model(video).log_softmax(1), word)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(accuracy(model, loader))
