# In[1]:
import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(6)
torch.manual_seed(6)
train = pd.DataFrame(np.random.randint(0, 256, (40, 784))).add_prefix("pixel")
train.insert(0, "label", np.arange(40) % 10)

# In[2]:
y = torch.tensor(train["label"].values)
X = torch.tensor(train.drop(columns="label").values / 255, dtype=torch.float32)
loader = DataLoader(TensorDataset(X, y), batch_size=16, shuffle=True)

# In[3]:
mlp = nn.Sequential(nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, 10), nn.LogSoftmax(dim=1))
optimizer = torch.optim.SGD(mlp.parameters(), lr=0.03)
for images, labels in loader:
    optimizer.zero_grad()
    loss = F.nll_loss(mlp(images), labels)
    loss.backward()
    optimizer.step()
print("MLP", loss.item())


# In[4]:
class CNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 8, kernel_size=3, padding=1)
        self.conv2 = nn.Conv2d(8, 16, kernel_size=3, padding=1)
        self.fc = nn.Linear(16 * 7 * 7, 10)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = x.view(-1, 16 * 7 * 7)
        return self.fc(x)


cnn = CNN()
error = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(cnn.parameters())

# In[5]:
for epoch in range(2):
    for images, labels in loader:
        batch = images.view(-1, 1, 28, 28)
        optimizer.zero_grad()
        outputs = cnn(batch)
        cnn_loss = error(outputs, labels)
        cnn_loss.backward()
        optimizer.step()
    with torch.no_grad():
        predicted = cnn(X.view(-1, 1, 28, 28)).argmax(1)
    print(epoch, (predicted == y).float().mean().item())
