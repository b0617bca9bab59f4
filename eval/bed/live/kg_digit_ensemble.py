import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(0)
np.random.seed(0)

# In[2]:
train = pd.DataFrame(np.random.randint(0, 256, (30, 784))).add_prefix("pixel")
train.insert(0, "label", np.arange(30) % 10)
test = pd.DataFrame(np.random.randint(0, 256, (11, 784))).add_prefix("pixel")
X = torch.tensor(train.iloc[:, 1:].to_numpy() / 255).float().view(-1, 1, 28, 28)
y = torch.tensor(train["label"].tolist())
X_test = torch.tensor(test.to_numpy() / 255).float().view(-1, 1, 28, 28)
train_loader = DataLoader(TensorDataset(X, y), batch_size=12, shuffle=True)


# In[3]:
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 4, 5)
        self.conv2 = nn.Conv2d(4, 8, 5)
        self.fc1 = nn.Linear(8 * 4 * 4, 10)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = x.view(-1, 8 * 4 * 4)
        return self.fc1(x)


nets = [Net() for _ in range(3)]
for net in nets:
    optimizer = torch.optim.RMSprop(net.parameters(), lr=1e-3)
    for images, labels in train_loader:
        optimizer.zero_grad()
        loss = F.cross_entropy(net(images), labels)
        loss.backward()
        optimizer.step()

# In[4]:
with torch.no_grad():
    soft_labels = torch.stack([net(X) for net in nets]).mean(0).softmax(1)
student = Net()
student_opt = torch.optim.Adam(student.parameters())
for idx in torch.randperm(len(X)).split(12):
    out = student(X[idx])
    kd_loss = F.cross_entropy(out, soft_labels[idx]) + F.cross_entropy(out, y[idx])
    student_opt.zero_grad()
    kd_loss.backward()
    student_opt.step()

# In[5]:
preds = []
with torch.no_grad():
    for batch in X_test.split(4):
        shifted = [batch.roll(s, dims=3) for s in (-1, 0, 1)]
        preds.append(sum(student(b) for b in shifted).argmax(1))
submission = pd.DataFrame({"ImageId": range(1, 12), "Label": torch.cat(preds).numpy()})
print(submission.head())
