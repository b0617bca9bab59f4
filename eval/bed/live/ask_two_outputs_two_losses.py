import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(17)
rows = [{"x": torch.randn(20), "colour": i % 7, "shape": i % 3} for i in range(24)]


class MultiTask(nn.Module):
    def __init__(self):
        super().__init__()
        self.shared = nn.Sequential(nn.Linear(20, 32), nn.ReLU())
        self.colour = nn.Linear(32, 7)
        self.shape = nn.Linear(32, 3)

    def forward(self, x):
        x = self.shared(x)
        return self.colour(x), self.shape(x)


net = MultiTask()
ce = nn.CrossEntropyLoss()
opt = torch.optim.SGD(net.parameters(), lr=0.1)
for batch in DataLoader(rows, batch_size=8):
    out1, out2 = net(batch["x"])
    loss1 = ce(out1, batch["colour"])
    loss2 = ce(out2, batch["shape"])
    loss = loss1 + loss2
    opt.zero_grad()
    loss.backward()
    opt.step()
    preds = torch.stack([out1.argmax(1), out2.argmax(1)])
    print(preds.shape, loss.item())
