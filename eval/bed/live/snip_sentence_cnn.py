import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(20)
VOCAB_SIZE, EMB_DIM, MAX_LEN = 100, 24, 15


class TextCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(VOCAB_SIZE, EMB_DIM)
        self.convs = nn.ModuleList(nn.Conv1d(EMB_DIM, 10, k) for k in (2, 3, 4))
        self.fc = nn.Linear(30, 5)

    def forward(self, x):
        x = self.embed(x).permute(0, 2, 1)
        pooled = [F.relu(conv(x)).max(dim=2).values for conv in self.convs]
        return self.fc(torch.cat(pooled, dim=1))


reviews = torch.randint(0, VOCAB_SIZE, (6, MAX_LEN))
stars = torch.tensor([5, 1, 3, 4, 2, 5])
model = TextCNN()
loss = F.cross_entropy(model(reviews), stars - 1)
loss.backward()
