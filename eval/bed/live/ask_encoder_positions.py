import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(15)
sequences = [torch.randint(1, 21, (n,)) for n in (14, 22, 30, 18, 26, 11)]
families = torch.tensor([0, 3, 1, 4, 2, 3])


class ProteinClassifier(nn.Module):
    def __init__(self, ntoken, nclass, d_model=16, max_len=40):
        super().__init__()
        self.tok = nn.Embedding(ntoken, d_model)
        self.pos = nn.Embedding(max_len, d_model)
        layer = nn.TransformerEncoderLayer(d_model, 2, 32, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, 1)
        self.head = nn.Linear(d_model, nclass)

    def forward(self, src):
        positions = torch.arange(src.size(1))
        x = self.encoder(self.tok(src) + self.pos(positions))
        return self.head(x.mean(dim=1))


src = nn.utils.rnn.pad_sequence(sequences, batch_first=True)
model = ProteinClassifier(ntoken=21, nclass=5)
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(3):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(src), families)
    loss.backward()
    optimizer.step()
