import copy

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(3)
CLINICS = {"north": [0, 1, 2], "harbour": [0, 2, 4], "valley": [1, 3, 4]}


def load_clinic(diagnoses, n=20):
    labs = torch.randn(n, 9)
    ward = torch.arange(n) % 4
    y = torch.tensor(diagnoses)[torch.arange(n) % 3]
    return TensorDataset(labs, ward, y)


class RiskNet(nn.Module):
    def __init__(self, n_classes, n_wards=4):
        super().__init__()
        self.ward = nn.Embedding(n_wards, 3)
        self.fc1 = nn.Linear(9 + 3, 24)
        self.fc2 = nn.Linear(24, n_classes)

    def forward(self, labs, ward):
        x = torch.cat([labs, self.ward(ward)], dim=1)
        return self.fc2(torch.relu(self.fc1(x)))


class Client:
    def __init__(self, data):
        self.loader = DataLoader(data, batch_size=8, shuffle=True)
        self.criterion = nn.CrossEntropyLoss()

    def fit(self, model):
        model.train()
        optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
        for labs, ward, y in self.loader:
            optimizer.zero_grad()
            loss = self.criterion(model(labs, ward), y)
            loss.backward()
            optimizer.step()
        return model.state_dict()


def average(states):
    return {key: torch.stack([s[key] for s in states]).mean(0) for key in states[0]}


def evaluate(model, data):
    model.eval()
    labs, ward, y = data.tensors
    with torch.no_grad():
        return (model(labs, ward).argmax(1) == y).float().mean().item()


datasets = [load_clinic(diagnoses) for diagnoses in CLINICS.values()]
clients = [Client(data) for data in datasets]
num_classes = 5
server = RiskNet(num_classes)
for rnd in range(2):
    updates = [client.fit(copy.deepcopy(server)) for client in clients]
    server.load_state_dict(average(updates))
    print(rnd, [evaluate(server, data) for data in datasets])
