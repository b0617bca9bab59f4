# %% Finding amounts, units and foods in recipe lines
import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(15)
lines = [
    ("2 cups flour", "QTY UNIT FOOD"),
    ("1 pinch of sea salt", "QTY UNIT O FOOD FOOD"),
    ("3 eggs", "QTY FOOD"),
    ("200 g dark chocolate , chopped", "QTY UNIT FOOD FOOD O O"),
    ("1 tbsp olive oil", "QTY UNIT FOOD FOOD"),
    ("butter for the tin", "FOOD O O O"),
]
word_to_ix = {"<pad>": 0, "<unk>": 1}
for sentence, _ in lines:
    for word in sentence.split():
        if word not in word_to_ix:
            word_to_ix[word] = len(word_to_ix)
tag_to_ix = {"O": 0, "QTY": 1, "UNIT": 2, "FOOD": 3}


def prepare(sentence):
    return torch.tensor([word_to_ix.get(w, 1) for w in sentence.split()])


def collate(batch):
    xs, ys = zip(*batch, strict=True)
    xs = pad_sequence(xs, batch_first=True, padding_value=0)
    ys = pad_sequence(ys, batch_first=True, padding_value=-100)
    return xs, ys


pairs = [(prepare(s), torch.tensor([tag_to_ix[t] for t in tags.split()])) for s, tags in lines]
loader = DataLoader(pairs, batch_size=3, collate_fn=collate)

# %%
embedding = nn.Embedding(len(word_to_ix), 10)
lstm = nn.LSTM(10, 14, batch_first=True, bidirectional=True)
hidden2tag = nn.Linear(28, len(tag_to_ix))
layers = nn.ModuleList([embedding, lstm, hidden2tag])
loss_function = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(layers.parameters(), lr=0.1)

# %%
for epoch in range(3):
    total = 0
    for sentences, targets in loader:
        lstm_out, _ = lstm(embedding(sentences))
        scores = hidden2tag(lstm_out)
        loss = loss_function(scores.reshape(-1, scores.shape[-1]), targets.reshape(-1))
        total += loss.item()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, total)

# %%
with torch.no_grad():
    print(hidden2tag(lstm(embedding(prepare("2 tbsp honey")))[0]).argmax(-1))
