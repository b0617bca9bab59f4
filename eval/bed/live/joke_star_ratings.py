import random

import torch
from torch import nn

random.seed(5)
torch.manual_seed(5)
rows = [(random.randint(1, 12), random.randrange(100, 160, 4), i % 5 + 1) for i in range(80)]
user_index = {u: i for i, u in enumerate(sorted({r[0] for r in rows}))}
joke_index = {j: i for i, j in enumerate(sorted({r[1] for r in rows}))}
users = torch.tensor([user_index[r[0]] for r in rows])
jokes = torch.tensor([joke_index[r[1]] for r in rows])
stars = torch.tensor([r[2] - 1 for r in rows])


class RatingModel(nn.Module):
    def __init__(self, n_users, n_jokes, n_factors=8):
        super().__init__()
        self.user_factors = nn.Embedding(n_users, n_factors)
        self.joke_factors = nn.Embedding(n_jokes, n_factors)
        self.hidden = nn.Linear(n_factors * 2, 20)
        self.out = nn.Linear(20, 5)

    def forward(self, user, joke):
        x = torch.cat([self.user_factors(user), self.joke_factors(joke)], dim=1)
        return self.out(self.hidden(x).relu())

    def fit(self, user, joke, target, epochs=2, bs=16):
        opt = torch.optim.SGD(self.parameters(), lr=0.05)
        for epoch in range(epochs):
            total = 0
            for i in range(0, len(user), bs):
                l2 = sum(p.pow(2).sum() for p in self.parameters())
                scores = self(user[i : i + bs], joke[i : i + bs])
                loss = nn.functional.cross_entropy(scores, target[i : i + bs]) + 1e-4 * l2
                opt.zero_grad()
                loss.backward()
                opt.step()
                total += loss.item()
            print(epoch, total)

    def recommend(self, user, k=3):
        candidates = torch.arange(len(joke_index))
        with torch.no_grad():
            scores = self(torch.full_like(candidates, user), candidates)
        return scores.softmax(1)[:, -1].topk(k).indices


model = RatingModel(len(user_index), len(joke_index))
model.fit(users, jokes, stars)
print(model.recommend(user_index[12]))
