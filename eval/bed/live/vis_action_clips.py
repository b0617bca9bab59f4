import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(10)
CLASS_IND = "1 Archery\n2 Biking\n3 Diving\n4 Rowing"
label_of = {row.split()[1]: int(row.split()[0]) - 1 for row in CLASS_IND.splitlines()}
videos = [(torch.rand(n, 3, 12, 12), a) for n, a in zip((14, 20, 9, 31), label_of, strict=True)]


def sample_frames(video, count=8):
    return video[torch.linspace(0, len(video) - 1, count).long()]


class C3D(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv3d(3, 6, 3, padding=1)
        self.pool = nn.MaxPool3d((2, 4, 4))
        self.fc = nn.Linear(6 * 4 * 3 * 3, len(label_of))

    def forward(self, clip):
        x = self.pool(self.conv(clip.permute(0, 2, 1, 3, 4)).relu())
        return self.fc(x.flatten(1))


class CRNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(3, 5, 3, 2), nn.ReLU(), nn.Flatten(), nn.Linear(125, 14))
        self.frame_pos = nn.Embedding(8, 14)
        self.lstm = nn.LSTM(14, 18, batch_first=True)
        self.head = nn.Linear(18, len(label_of))
        self.state = None

    def forward(self, clip):
        b, t = clip.shape[:2]
        x = self.cnn(clip.flatten(0, 1)).view(b, t, -1) + self.frame_pos(torch.arange(t))
        out, state = self.lstm(x, self.state)
        self.state = tuple(s.detach() for s in state)
        return self.head(out[:, -1])


def fit(net, loader):
    opt = torch.optim.Adam(net.parameters())
    for clips, y in loader:
        loss = nn.functional.cross_entropy(net(clips), y)
        opt.zero_grad()
        loss.backward()
        opt.step()


train_set = [(sample_frames(v), label_of[action]) for v, action in videos]
for net in (CRNN(), C3D()):
    fit(net, DataLoader(train_set, batch_size=2))
