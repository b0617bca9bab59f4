import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(1)
np.random.seed(1)
cfg = {"in_channels": 2, "num_class": 5, "num_point": 17, "num_person": 1, "window_size": 20}


class Feeder(torch.utils.data.Dataset):
    """Bouldering moves as C, T, V, M arrays of pose keypoints."""

    def __init__(self):
        self.names = [f"S001P{i // 5:03d}A{i % 5 + 1:03d}" for i in range(15)]
        self.data = [np.random.randn(2, np.random.randint(20, 40), 17, 1) for _ in self.names]
        self.label = [int(name[-3:]) - 1 for name in self.names]

    def __len__(self):
        return len(self.label)

    def __getitem__(self, index):
        data_numpy = self.data[index]
        if cfg["window_size"] > 0:
            data_numpy = data_numpy[:, : cfg["window_size"]]
        return torch.tensor(data_numpy).float(), self.label[index]


class STBlock(nn.Module):
    def __init__(self, c_in, c_out):
        super().__init__()
        self.gcn = nn.Conv2d(c_in, c_out, 1)
        self.tcn = nn.Conv2d(c_out, c_out, (5, 1), (2, 1), (2, 0))

    def forward(self, x, A):
        x = torch.einsum("nctv,vw->nctw", self.gcn(x), A)
        return F.relu(self.tcn(x))


class Model(nn.Module):
    def __init__(self, in_channels, num_class, num_point, num_person, **kwargs):
        super().__init__()
        self.num_person = num_person
        self.register_buffer("A", torch.eye(num_point) + torch.eye(num_point).roll(1, 0))
        self.blocks = nn.ModuleList([STBlock(in_channels, 8), STBlock(8, 16)])
        self.fc = nn.Linear(16, num_class)

    def forward(self, x):
        N, C, T, V, M = x.size()
        x = x.permute(0, 4, 1, 2, 3).reshape(N * M, C, T, V)
        for block in self.blocks:
            x = block(x, self.A)
        x = F.avg_pool2d(x, x.size()[2:])
        x = x.view(-1, self.num_person, x.size(1)).mean(dim=1)
        return self.fc(x)


loader = torch.utils.data.DataLoader(Feeder(), batch_size=6, shuffle=True, drop_last=True)
model = Model(**cfg)
for name, param in model.named_parameters():
    param.requires_grad = name.startswith(("blocks.1", "fc"))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9, nesterov=True)
for epoch in range(2):
    model.train()
    for data, label in loader:
        output = model(data)
        loss = F.cross_entropy(output, label)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
