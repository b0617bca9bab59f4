import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(18)
videos = [torch.rand(t, 3, 12, 12) for t in (9, 14, 7, 11)]
class_index = {"Archery": 1, "Bowling": 2, "Diving": 3}
names = ["Bowling", "Archery", "Diving", "Bowling"]


def load(i, num_frames=5):
    frames = videos[i][torch.linspace(0, len(videos[i]) - 1, num_frames).long()]
    return frames, class_index[names[i]] - 1


class CNNLSTM(nn.Module):
    def __init__(self):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
        self.rnn = nn.LSTM(8, 16, batch_first=True)
        self.fc = nn.Linear(16, len(class_index))

    def forward(self, x):
        b, t, c, h, w = x.shape
        feats = self.cnn(x.reshape(b * t, c, h, w))
        out, _ = self.rnn(feats.view(b, t, -1))
        return self.fc(out[:, -1])


model = CNNLSTM()
optimizer = torch.optim.Adam(model.parameters())
for clips, target in DataLoader([load(i) for i in range(4)], batch_size=2):
    loss = nn.CrossEntropyLoss()(model(clips), target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
