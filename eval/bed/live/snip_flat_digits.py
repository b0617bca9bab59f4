import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(11)
trainset = TensorDataset(torch.rand(20, 1, 28, 28), torch.arange(20) % 10)
trainloader = DataLoader(trainset, batch_size=8, shuffle=True)
test_images, test_labels = torch.rand(6, 1, 28, 28), torch.arange(6)

model = nn.Sequential(nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 10), nn.LogSoftmax(dim=1))
criterion = nn.NLLLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.003)

for e in range(2):
    model.train()
    for images, labels in trainloader:
        images = images.view(images.shape[0], -1)
        optimizer.zero_grad()
        loss = criterion(model(images), labels)
        loss.backward()
        optimizer.step()

    model.eval()
    with torch.no_grad():
        log_ps = model(test_images.flatten(1))
        print(e, criterion(log_ps, test_labels))
