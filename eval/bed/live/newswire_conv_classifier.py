import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(15)


class Config:
    num_words = 40
    embed_dim = 14
    seq_len = 12
    num_filters = 5
    filter_sizes = (2, 3, 4)
    topics = ("world", "sport", "business", "science")


cfg = Config()
articles = [(torch.randint(1, 55, (7 + i,)), i % 4 + 1) for i in range(10)]
glove = torch.randn(cfg.num_words, cfg.embed_dim)


def preprocess(ids, class_index):
    ids = ids.masked_fill(ids >= cfg.num_words, 1)
    return F.pad(ids, (0, cfg.seq_len - len(ids))), class_index - 1


class TextCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(glove, freeze=False)
        self.convs = nn.ModuleList(
            nn.Conv2d(1, cfg.num_filters, (k, cfg.embed_dim)) for k in cfg.filter_sizes
        )
        self.fc = nn.Linear(cfg.num_filters * len(cfg.filter_sizes), len(cfg.topics))

    def forward(self, ids):
        return self.classify(self.embedding(ids))

    def classify(self, embedded):
        x = embedded.unsqueeze(1)
        pooled = [F.relu(conv(x)).squeeze(3).amax(2) for conv in self.convs]
        return self.fc(torch.cat(pooled, dim=1))

    def fit(self, rows, epochs=2):
        optimizer = torch.optim.Adam(self.parameters())
        for _ in range(epochs):
            for ids, y in DataLoader([preprocess(*row) for row in rows], batch_size=4):
                optimizer.zero_grad()
                loss = F.cross_entropy(self(ids), y)
                loss.backward()
                optimizer.step()
        return self

    def word_importance(self, ids):
        embedded = self.embedding(ids[None])
        scores = self.classify(embedded)[0]
        return [torch.autograd.grad(s, embedded, retain_graph=True)[0].norm(dim=2) for s in scores]


clf = TextCNN().fit(articles)
clf.eval()
print(clf.word_importance(preprocess(*articles[0])[0]))
