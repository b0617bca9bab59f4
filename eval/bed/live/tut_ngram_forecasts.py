import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(1)
CONTEXT_SIZE = 3
EMBEDDING_DIM = 10

words = """wind west four or five backing south later rain at times good becoming poor
wind north six easing four later showers at first good wind south three fog patches
rain later moderate becoming very poor""".split()  # noqa: SIM905
vocab = sorted(set(words))
word_to_ix = {word: i for i, word in enumerate(vocab)}
word_to_ix["<unk>"] = len(word_to_ix)


def encode(tokens):
    return torch.tensor([word_to_ix.get(w, word_to_ix["<unk>"]) for w in tokens])


ngrams = []
for i in range(CONTEXT_SIZE, len(words)):
    ngrams.append((encode(words[i - CONTEXT_SIZE : i]), word_to_ix[words[i]]))
loader = DataLoader(ngrams, batch_size=8, shuffle=True)


class NGramModel(nn.Module):
    def __init__(self, vocab_size, embedding_dim, context_size):
        super().__init__()
        self.embeddings = nn.Embedding(vocab_size, embedding_dim)
        self.linear1 = nn.Linear(context_size * embedding_dim, 64)
        self.linear2 = nn.Linear(64, vocab_size)

    def forward(self, inputs):
        embeds = self.embeddings(inputs).view(len(inputs), -1)
        out = F.relu(self.linear1(embeds))
        return F.log_softmax(self.linear2(out), dim=1)


model = NGramModel(len(word_to_ix), EMBEDDING_DIM, CONTEXT_SIZE)
loss_function = nn.NLLLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)

losses = []
for _ in range(3):
    total_loss = 0
    for context, target in loader:
        model.zero_grad()
        log_probs = model(context)
        loss = loss_function(log_probs, target)
        loss.backward()
        optimizer.step()
        total_loss += loss.item()
    losses.append(total_loss)
print(losses)

prompt = ["gale", "wind", "veering", "north"]
with torch.no_grad():
    best = model(encode(prompt[-CONTEXT_SIZE:]).unsqueeze(0)).argmax()
print(list(word_to_ix)[best])
