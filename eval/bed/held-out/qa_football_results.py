import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(7)
torch.manual_seed(7)

# %% home team id, away team id, form statistics, goals
n = 90
club_ids = np.array([3, 8, 11, 14, 21, 35, 40, 57, 61, 66])
fixtures = np.array([np.random.choice(club_ids, 2, replace=False) for _ in range(n)])
stats = np.random.randn(n, 7).astype(np.float32)
goals = np.random.poisson(1.4, (n, 2))

team_to_idx = {team: i for i, team in enumerate(np.unique(fixtures))}
teams = np.vectorize(team_to_idx.get)(fixtures)
result = np.sign(goals[:, 0] - goals[:, 1]) + 1

X_teams = torch.LongTensor(teams)
X_stats = torch.from_numpy(stats)
y = torch.LongTensor(result)
train_dl = DataLoader(TensorDataset(X_teams[:72], X_stats[:72], y[:72]), batch_size=24)


# %%
class MatchModel(nn.Module):
    def __init__(self, n_teams, n_stats, emb_dim=4):
        super().__init__()
        self.team_emb = nn.Embedding(n_teams, emb_dim)
        self.hidden = nn.Linear(2 * emb_dim + n_stats, 32)
        self.drop = nn.Dropout(0.2)
        self.out = nn.Linear(32, 3)

    def forward(self, pair, form):
        home = self.team_emb(pair[:, 0])
        away = self.team_emb(pair[:, 1])
        x = torch.cat([home, away, form], dim=1)
        x = self.drop(torch.relu(self.hidden(x)))
        return self.out(x)


model = MatchModel(len(team_to_idx), X_stats.shape[1])
loss_fn = nn.CrossEntropyLoss()
opt = torch.optim.SGD(model.parameters(), lr=0.05)

# %%
for epoch in range(3):
    model.train()
    for tb, sb, yb in train_dl:
        pred = model(tb, sb)
        loss = loss_fn(pred, yb)
        opt.zero_grad()
        loss.backward()
        opt.step()
    model.eval()
    with torch.no_grad():
        val_pred = model(X_teams[72:], X_stats[72:])
        val_loss = loss_fn(val_pred, y[72:])
    print(epoch, loss.item(), val_loss.item())
