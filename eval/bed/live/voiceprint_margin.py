import random

import torch
import torch.nn as nn
import torch.nn.functional as F

random.seed(7)
torch.manual_seed(7)
speaker_ids = [19, 26, 27, 32, 39]
utterances = [(speaker_ids[i % 5], torch.randn(20, random.randint(26, 60))) for i in range(20)]


class TrainSet(torch.utils.data.Dataset):
    def __init__(self, items, num_frames):
        self.items, self.num_frames = items, num_frames
        self.spk2idx = {s: i for i, s in enumerate(sorted({s for s, _ in items}))}

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        speaker, fbank = self.items[index]
        if fbank.size(1) < self.num_frames:
            fbank = fbank.repeat(1, 2)
        start = random.randint(0, max(0, fbank.size(1) - self.num_frames))
        return fbank[:, start : start + self.num_frames], self.spk2idx[speaker]


class SpeakerNet(nn.Module):
    def __init__(self, n_mels, n_class, C=24, emb_dim=12):
        super().__init__()
        self.layer1 = nn.Conv1d(n_mels, C, 5, padding=2)
        self.layer2 = nn.Conv1d(C, C, 3, dilation=2, padding=2)
        self.mfa = nn.Conv1d(2 * C, 32, 1)
        self.fc = nn.Linear(64, emb_dim)
        self.weight = nn.Parameter(torch.randn(n_class, emb_dim))

    def embed(self, x):
        x1 = F.relu(self.layer1(x))
        x2 = F.relu(self.layer2(x1))
        h = self.mfa(torch.cat((x1, x2), dim=1))
        return self.fc(torch.cat((h.mean(2), h.std(2)), dim=1))

    def forward(self, x, label):
        cosine = F.linear(F.normalize(self.embed(x)), F.normalize(self.weight))
        margin = 0.2 * (label[:, None] == torch.arange(cosine.size(1)))
        loss = F.cross_entropy(30 * (cosine - margin), label)
        return loss, (cosine.argmax(1) == label).float().mean()

    def fit(self, loader):
        optim = torch.optim.Adam(self.parameters(), lr=1e-3)
        for data, labels in loader:
            nloss, prec = self(data, labels)
            optim.zero_grad()
            nloss.backward()
            optim.step()
            print(f"loss {nloss.item():.3f} acc {prec.item():.2f}")


net = SpeakerNet(n_mels=20, n_class=len(speaker_ids))
net.fit(torch.utils.data.DataLoader(TrainSet(utterances, 36), batch_size=5))
with torch.no_grad():
    enrol, trial = (net.embed(fbank.unsqueeze(0)) for _, fbank in utterances[:2])
    print(F.cosine_similarity(enrol, trial))
