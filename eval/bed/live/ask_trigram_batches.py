import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(25)
CONTEXT_SIZE, EMBEDDING_DIM = 2, 10
raw_text = "we walk to the river and we sit by the river until the sun sets over the hill"
vocab = sorted(set(raw_text.split()))
word_to_ix = {word: i for i, word in enumerate(vocab)}
ids = torch.tensor([word_to_ix[w] for w in raw_text.split()])
ngrams = [(ids[i - CONTEXT_SIZE : i], ids[i]) for i in range(CONTEXT_SIZE, len(ids))]


class NGram(nn.Module):
    def __init__(self, vocab_size, embedding_dim, context_size):
        super().__init__()
        self.embeddings = nn.Embedding(vocab_size, embedding_dim)
        self.linear1 = nn.Linear(context_size * embedding_dim, 8)
        self.linear2 = nn.Linear(8, vocab_size)

    def forward(self, inputs):
        embeds = self.embeddings(inputs).view(len(inputs), -1)
        out = F.relu(self.linear1(embeds))
        return F.log_softmax(self.linear2(out), dim=1)


model = NGram(len(vocab), EMBEDDING_DIM, CONTEXT_SIZE)
loss_function = nn.NLLLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for context, target in DataLoader(ngrams, batch_size=4):
    model.zero_grad()
    loss = loss_function(model(context), target)
    loss.backward()
    optimizer.step()
