# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(42)
epsilons = [0.0, 0.1, 0.2]
cents = [1, 2, 5, 10, 20, 50] * 2
scans = torch.rand(12, 20, 20, 3)

# %%
images = scans.mean(-1).unsqueeze(1)
labels = torch.tensor([sorted(set(cents)).index(value) for value in cents])
dataset = TensorDataset(images, labels)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 8, 3)
        self.conv2 = nn.Conv2d(8, 16, 3)
        self.fc1 = nn.Linear(1024, 32)
        self.fc2 = nn.Linear(32, 6)

    def forward(self, x):
        x = F.relu(self.conv1(x))
        x = F.relu(self.conv2(x))
        x = F.max_pool2d(x, 2)
        x = x.view(-1, 1024)
        return F.log_softmax(self.fc2(F.relu(self.fc1(x))), dim=1)


# %%
model = Net()
optimizer = torch.optim.Adadelta(model.parameters())
for batch, answers in DataLoader(dataset, batch_size=6):
    optimizer.zero_grad()
    F.nll_loss(model(batch), answers).backward()
    optimizer.step()
model.eval()
model.requires_grad_(False)


# %%
def test(model, loader):
    correct = dict.fromkeys(epsilons, 0)
    for data, target in loader:
        data.requires_grad = True
        output = model(data)
        loss = F.nll_loss(output, target)
        loss.backward()
        for epsilon in epsilons:
            perturbed = (data + epsilon * data.grad.sign()).clamp(0, 1)
            correct[epsilon] += (model(perturbed).argmax(1) == target).sum().item()
    return correct


print(test(model, DataLoader(dataset, batch_size=1)))
