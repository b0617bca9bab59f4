import numpy as np
import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(0)
torch.manual_seed(0)

batch_size = 32
input_size = 784
num_classes = 10

pixels = np.random.randint(0, 256, (80, 1, 28, 28))
y = np.arange(80) % 10
X = torch.tensor(pixels / 255.0, dtype=torch.float32)
trainloader = DataLoader(TensorDataset(X, torch.tensor(y)), batch_size=batch_size, shuffle=True)


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1 = nn.Linear(input_size, 128)
        self.fc2 = nn.Linear(128, 64)
        self.fc3 = nn.Linear(64, num_classes)
        self.dropout = nn.Dropout(0.2)

    def forward(self, x):
        x = x.view(x.shape[0], -1)
        x = self.dropout(F.relu(self.fc1(x)))
        x = self.dropout(F.relu(self.fc2(x)))
        return F.log_softmax(self.fc3(x), dim=1)


model = Network()
criterion = nn.NLLLoss()
optimizer = optim.SGD(model.parameters(), lr=0.01)

for e in range(2):
    running_loss = 0
    for images, labels in trainloader:
        optimizer.zero_grad()
        output = model(images)
        loss = criterion(output, labels)
        loss.backward()
        optimizer.step()
        running_loss += loss.item()
    print(f"Epoch {e}, training loss: {running_loss / len(trainloader)}")

# Part 3: evaluation
testloader = DataLoader(TensorDataset(X[:20], torch.tensor(y[:20])), batch_size=10)
model.eval()
with torch.no_grad():
    for test_images, test_labels in testloader:
        log_ps = model(test_images)
        test_loss = criterion(log_ps, test_labels)
        accuracy = (log_ps.argmax(1) == test_labels).float().mean()
        print(test_loss.item(), accuracy.item())
