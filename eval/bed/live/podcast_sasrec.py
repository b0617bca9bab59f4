import random
from types import SimpleNamespace

import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

args = SimpleNamespace(n_items=30, maxlen=8, hidden=16, batch_size=6, epochs=2, seed=2)


class Listens(Dataset):
    def __init__(self, histories):
        self.histories = histories

    def __len__(self):
        return len(self.histories)

    def __getitem__(self, index):
        seq = self.histories[index][-(args.maxlen + 1) :]
        seq = [0] * (args.maxlen + 1 - len(seq)) + seq
        return torch.tensor(seq[:-1]), torch.tensor(seq[1:])


class SASRec(nn.Module):
    def __init__(self, n_items, hidden):
        super().__init__()
        self.item_emb = nn.Embedding(n_items + 1, hidden, padding_idx=0)
        self.pos_emb = nn.Embedding(args.maxlen, hidden)
        self.attn = nn.MultiheadAttention(hidden, 2, batch_first=True)
        self.ffn = nn.Sequential(nn.Conv1d(hidden, 24, 1), nn.ReLU(), nn.Conv1d(24, hidden, 1))
        self.out = nn.Linear(hidden, n_items + 1)

    def forward(self, seq):
        length = seq.size(1)
        x = self.item_emb(seq) + self.pos_emb(torch.arange(length))
        future = torch.ones(length, length, dtype=torch.bool).triu(1)
        x = x + self.attn(x, x, x, attn_mask=future)[0]
        x = x + self.ffn(x.transpose(1, 2)).transpose(1, 2)
        return self.out(x)


def recommend(model, history, k=3):
    model.eval()
    with torch.no_grad():
        scores = model(torch.tensor([history[-args.maxlen :]]))[0, -1]
    return scores.topk(k).indices.tolist()


def main():
    random.seed(args.seed)
    torch.manual_seed(args.seed)
    catalogue = range(1, args.n_items + 1)
    histories = [random.choices(catalogue, k=random.randint(4, 14)) for _ in range(24)]
    loader = DataLoader(Listens(histories), batch_size=args.batch_size)
    model = SASRec(args.n_items, args.hidden)
    criterion = nn.CrossEntropyLoss(ignore_index=0)
    optimizer = torch.optim.Adam(model.parameters())
    for epoch in range(args.epochs):
        model.train()
        for seq, target in loader:
            logits = model(seq)
            loss = criterion(logits.reshape(-1, logits.size(-1)), target.reshape(-1))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(epoch, loss.item(), recommend(model, max(histories, key=len)))


if __name__ == "__main__":
    main()
