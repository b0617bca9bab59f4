# In[1]:
import random
import string

import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset

random.seed(19)
torch.manual_seed(19)
alphabet = string.ascii_lowercase + " äöé"
languages = ["de", "en", "fr", "nl", "sv"]
rows = [
    ("".join(random.choices(alphabet, k=random.randint(20, 60))), languages[i % 5])
    for i in range(20)
]
max_chars = 40


# In[2]:
class Snippets(Dataset):
    def __len__(self):
        return len(rows)

    def __getitem__(self, idx):
        text, language = rows[idx]
        text = text[:max_chars]
        x = torch.zeros(len(alphabet), max_chars)
        for position, char in enumerate(text):
            x[alphabet.index(char), position] = 1
        return x, languages.index(language)


# In[3]:
class CharNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.block1 = nn.Sequential(nn.Conv1d(30, 16, 5), nn.ReLU(), nn.MaxPool1d(2))
        self.block2 = nn.Sequential(nn.Conv1d(16, 24, 3), nn.ReLU(), nn.AdaptiveMaxPool1d(4))
        self.fc = nn.Linear(96, 5)

    def forward(self, x):
        x = self.block1(x)
        x = self.block2(x)
        return self.fc(x.flatten(1))


net = CharNet()
opt = torch.optim.Adam(net.parameters(), lr=0.003)
loss_fn = nn.CrossEntropyLoss()

# In[4]:
losses = []
for x, y in DataLoader(Snippets(), batch_size=4, shuffle=True):
    out = net(x)
    loss = loss_fn(out, y)
    opt.zero_grad()
    loss.backward()
    opt.step()
    losses.append(loss.item())

# In[5]:
sample, _ = Snippets()[0]
print(losses, languages[net(sample.unsqueeze(0)).argmax().item()])
