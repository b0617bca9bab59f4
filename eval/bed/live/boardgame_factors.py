import numpy as np
import torch
import torch.nn as nn
from torch.utils.data import DataLoader, TensorDataset

np.random.seed(21)
torch.manual_seed(21)
user_id = np.random.randint(1, 19, 150)
game_id = np.random.choice([13, 822, 9209, 30549, 68448, 167791, 174430, 230802], 150)
stars = np.random.randint(1, 6, 150)

user2idx = {u: i for i, u in enumerate(np.unique(user_id))}
game2idx = {g: i for i, g in enumerate(np.unique(game_id))}
users = torch.tensor([user2idx[u] for u in user_id])
games = torch.tensor([game2idx[g] for g in game_id])
ratings = torch.tensor(stars - 1)
n_users, n_games = len(user2idx), len(game2idx)


class RatingNet(nn.Module):
    def __init__(self, n_users, n_games, n_factors=10):
        super().__init__()
        self.user_factors = nn.Embedding(n_users, n_factors)
        self.game_factors = nn.Embedding(n_games, n_factors)
        self.fc1 = nn.Linear(n_factors * 2, 24)
        self.fc2 = nn.Linear(24, 5)

    def score(self, u, g):
        x = torch.cat([u, g], dim=1)
        return self.fc2(torch.relu(self.fc1(x)))

    def forward(self, user, game):
        return self.score(self.user_factors(user), self.game_factors(game))


model = RatingNet(n_users, n_games)
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
train_dl = DataLoader(TensorDataset(users, games, ratings), batch_size=32, shuffle=True)

for epoch in range(2):
    for user, game, rating in train_dl:
        penalty = model.game_factors.weight.pow(2).mean()
        loss = loss_fn(model(user, game), rating) + 0.01 * penalty
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"epoch {epoch}: {loss.item():.3f}")

# a new player has rated three games
model.requires_grad_(False)
played, given = torch.tensor([0, 3, 5]), torch.tensor([4, 1, 3])
taste = torch.zeros(1, 10, requires_grad=True)
fold_in = torch.optim.Adam([taste], lr=0.1)
for _ in range(5):
    fold_in.zero_grad()
    error = loss_fn(model.score(taste.expand(3, -1), model.game_factors(played)), given)
    error.backward()
    fold_in.step()

shelves = [games[users == u].unique() for u in range(4)]
profiles = torch.stack([model.game_factors(shelf).mean(0) for shelf in shelves])
print(torch.cdist(taste.detach(), profiles))
