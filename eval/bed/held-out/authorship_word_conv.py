import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

rng = np.random.RandomState(7)
torch.manual_seed(7)
EMBED_DIM, N_FILTERS, FILTER_SIZES, MAX_WORDS = 25, 6, (2, 3, 4), 14

words = [f"w{i}" for i in range(40)]
vectors = rng.randn(len(words), EMBED_DIM).astype("float32")
passages = [[*rng.choice(words, rng.randint(6, 20)), "Pemberley"] for _ in range(12)]
author_ids = [3, 11, 7, 20] * 3

index = {word: i for i, word in enumerate([*words, "<unk>", "<pad>"])}
vectors = np.vstack([vectors, np.zeros((2, EMBED_DIM), dtype="float32")])
authors = sorted(set(author_ids))


def vectorize(passage):
    padded = (passage + ["<pad>"] * MAX_WORDS)[:MAX_WORDS]
    return torch.tensor([index.get(word, index["<unk>"]) for word in padded])


class AuthorCNN(nn.Module):
    def __init__(self, weights, n_authors):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(weights), freeze=False)
        self.convs = nn.ModuleList(
            [nn.Conv2d(1, N_FILTERS, (size, EMBED_DIM)) for size in FILTER_SIZES]
        )
        self.dropout = nn.Dropout(0.5)
        self.fc = nn.Linear(N_FILTERS * len(FILTER_SIZES), n_authors)

    def forward(self, text):
        embedded = self.embedding(text)
        embedded = embedded.unsqueeze(1)
        conved = [F.relu(conv(embedded)).squeeze(3) for conv in self.convs]
        pooled = [F.max_pool1d(c, c.shape[2]).squeeze(2) for c in conved]
        return self.fc(self.dropout(torch.cat(pooled, dim=1)))


def train(model, iterator, optimizer):
    model.train()
    for text, label in iterator:
        optimizer.zero_grad()
        loss = F.cross_entropy(model(text), label)
        loss.backward()
        optimizer.step()
    return loss.item()


if __name__ == "__main__":
    dataset = [(vectorize(passages[i]), authors.index(a)) for i, a in enumerate(author_ids)]
    iterator = DataLoader(dataset, batch_size=4, shuffle=True)
    model = AuthorCNN(vectors, len(authors))
    optimizer = torch.optim.Adam(model.parameters())
    for epoch in range(2):
        print(epoch, train(model, iterator, optimizer))
    model.eval()
    with torch.no_grad():
        print(authors[model(vectorize(passages[0]).unsqueeze(0)).argmax().item()])
