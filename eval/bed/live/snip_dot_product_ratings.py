import numpy as np
import torch

torch.manual_seed(6)
user_id = np.array([196, 186, 22, 244, 166, 196, 22, 186])
movie_id = np.array([1, 2, 3, 4, 5, 6, 7, 2])
rating = torch.tensor([3.0, 3, 1, 2, 1, 4, 2, 5])
users = torch.tensor(np.unique(user_id, return_inverse=True)[1])
movies = torch.tensor(movie_id - 1)


class MF(torch.nn.Module):
    def __init__(self, n_users, n_movies, k=10):
        super().__init__()
        self.user_factors = torch.nn.Embedding(n_users, k)
        self.movie_factors = torch.nn.Embedding(n_movies, k)

    def forward(self, u, m):
        return (self.user_factors(u) * self.movie_factors(m)).sum(1)


model = MF(len(set(user_id)), len(set(movie_id)))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for _ in range(3):
    prediction = model(users, movies)
    loss = torch.nn.functional.mse_loss(prediction, rating)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
