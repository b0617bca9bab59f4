from collections import Counter

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(1)
CONTEXT_SIZE = 2
EMBEDDING_DIM = 10
raw_text = """a thirsty crow found a jug near the barn but the water was low so the crow
dropped a stone in the jug and then one more stone until the water rose and
the crow drank and flew home over the barn"""
text = raw_text.split()

counts = Counter(text)
vocab = ["<unk>", *(w for w, _ in counts.most_common())]
word_to_ix = {w: i for i, w in enumerate(vocab)}
vocab_size = len(vocab)


def encode(words):
    return torch.tensor([word_to_ix.get(w, 0) for w in words], dtype=torch.long)


data = []
for i in range(CONTEXT_SIZE, len(text) - CONTEXT_SIZE):
    context = text[max(0, i - CONTEXT_SIZE) : i] + text[i + 1 : i + 1 + CONTEXT_SIZE]
    data.append((encode(context), word_to_ix[text[i]]))


class CBOW(nn.Module):
    def __init__(self):
        super().__init__()
        self.embeddings = nn.Embedding(vocab_size, EMBEDDING_DIM)
        self.linear1 = nn.Linear(EMBEDDING_DIM, 48)
        self.linear2 = nn.Linear(48, vocab_size)

    def forward(self, inputs):
        embeds = self.embeddings(inputs).mean(dim=1)
        out = F.relu(self.linear1(embeds))
        return F.log_softmax(self.linear2(out), dim=-1)


model = CBOW()
loss_function = nn.NLLLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
losses = []
for _ in range(3):
    total_loss = 0
    for contexts, targets in DataLoader(data, batch_size=8, shuffle=True):
        model.zero_grad()
        log_probs = model(contexts)
        loss = loss_function(log_probs, targets)
        loss.backward()
        optimizer.step()
        total_loss += loss.item()
    losses.append(total_loss)
print(losses)

query = encode(["the", "clever", "drank", "and"]).unsqueeze(0)
print(vocab[model(query).argmax().item()])
