# %%
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(5)
SIZE, BATCH = 20, 8
photos = torch.rand(20, 3, SIZE, SIZE)
ages = torch.rand(20) * 60
glasses = torch.arange(20) % 2
moods = torch.arange(20) % 7
train_dl = DataLoader(TensorDataset(photos, ages, glasses, moods), batch_size=BATCH)


# %%
class HydraNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 3, padding=1)
        self.conv2 = nn.Conv2d(6, 12, 3, padding=1)
        self.pool = nn.MaxPool2d(2)
        self.shared = nn.Linear(12 * 5 * 5, 32)
        self.age = nn.Linear(32, 1)
        self.glasses = nn.Linear(32, 2)
        self.mood = nn.Linear(32, 7)

    def forward(self, x):
        x = self.pool(self.conv1(x).relu())
        x = self.pool(self.conv2(x).relu())
        x = x.view(x.size(0), -1)
        x = self.shared(x).relu()
        return self.age(x).squeeze(1), self.glasses(x), self.mood(x)


class MultiTaskLoss(nn.Module):
    def __init__(self):
        super().__init__()
        self.log_vars = nn.Parameter(torch.zeros(3))
        self.l1, self.ce = nn.L1Loss(), nn.CrossEntropyLoss()

    def forward(self, preds, age, glasses, mood):
        parts = [self.l1(preds[0], age), self.ce(preds[1], glasses), self.ce(preds[2], mood)]
        return (torch.stack(parts) * torch.exp(-self.log_vars) + self.log_vars).sum()


# %%
def fit(model, loss_func, epochs):
    opt = torch.optim.Adam([*model.parameters(), *loss_func.parameters()], lr=1e-3)
    for epoch in range(epochs):
        running = 0
        for xb, age, glasses, mood in train_dl:
            loss = loss_func(model(xb), age, glasses, mood)
            opt.zero_grad()
            loss.backward()
            opt.step()
            running += loss.item()
        print(epoch, running / len(train_dl))


def predict(model, photo):
    model.eval()
    with torch.no_grad():
        age, glasses, mood = model(photo.unsqueeze(0))
    return age.item(), glasses.argmax().item(), mood.argmax().item()


# %%
net = HydraNet()
print("untrained", predict(net, photos[0]))
fit(net, MultiTaskLoss(), 2)
print(predict(net, torch.rand(3, SIZE, SIZE)))
