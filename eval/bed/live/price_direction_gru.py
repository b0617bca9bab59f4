# In[1]:
import numpy as np
import torch
import torch.nn as nn

np.random.seed(21)
torch.manual_seed(21)
returns = np.random.randn(75, 6).astype(np.float32)
weekday = np.arange(75) % 5
direction = np.sign(np.round(returns[:, 0])).astype(int)
seq_len, batch_size = 15, 16

# In[2]:
X = torch.tensor(np.array([returns[i - seq_len : i] for i in range(seq_len, 75)]))
D = torch.tensor(weekday[seq_len:])
y = torch.tensor(direction[seq_len:] + 1)


# In[3]:
class AttnGRU(nn.Module):
    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.gru = nn.GRU(input_dim, hidden_dim, batch_first=True)
        self.score = nn.Linear(hidden_dim, 1)
        self.day = nn.Embedding(5, 2)
        self.fc = nn.Linear(hidden_dim + 2, output_dim)

    def forward(self, x, d):
        out, _ = self.gru(x)
        alpha = torch.softmax(self.score(out), dim=1)
        context = (alpha * out).sum(dim=1)
        return self.fc(torch.cat((context, self.day(d)), 1))


model = AttnGRU(6, 22, 3)
loss_function = nn.CrossEntropyLoss()
optimiser = torch.optim.Adam(model.parameters(), lr=0.005)

# In[4]:
for t in range(2):
    for i in range(0, len(X), batch_size):
        rows = slice(i, i + batch_size)
        y_pred = model(X[rows], D[rows])
        penalty = sum(p.pow(2).sum() for p in model.parameters())
        loss = loss_function(y_pred, y[rows]) + 1e-4 * penalty
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    print("Epoch", t, "loss", loss.item())

# In[5]:
with torch.no_grad():
    outputs = [model(a, b) for a, b in zip(X.split(batch_size), D.split(batch_size), strict=True)]
    outputs = torch.cat(outputs)
print("accuracy", (outputs.argmax(1) == y).float().mean())

# In[6]:
window = X[-1:].clone().requires_grad_()
scores = model(window, D[-1:])
for k in range(3):
    (grad,) = torch.autograd.grad(scores[0, k], window, retain_graph=True)
    print(k, grad.abs().sum((0, 1)))
