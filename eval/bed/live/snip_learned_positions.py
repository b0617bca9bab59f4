import torch
import torch.nn as nn

torch.manual_seed(26)


class Classifier(nn.Module):
    def __init__(self, ntoken, d_model, max_len):
        super().__init__()
        self.tok = nn.Embedding(ntoken, d_model)
        self.pos = nn.Embedding(max_len, d_model)
        self.layer = nn.TransformerEncoderLayer(d_model, 2, 32, batch_first=True)
        self.out = nn.Linear(d_model, 4)

    def forward(self, src):
        x = self.tok(src) + self.pos(torch.arange(src.size(1)))
        return self.out(self.layer(x).mean(dim=1))


model = Classifier(ntoken=200, d_model=16, max_len=32)
src = torch.randint(0, 200, (5, 28))
target = torch.tensor([0, 3, 1, 2, 3])
criterion = nn.CrossEntropyLoss()
output = model(src)
loss = criterion(output, target)
loss.backward()
