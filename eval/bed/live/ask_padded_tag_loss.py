import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence

torch.manual_seed(23)
training_data = [
    ("the dog ate my lunch", "DET NN V DET NN"),
    ("everybody sleeps", "NN V"),
    ("read that old book", "V DET ADJ NN"),
]
word_to_ix = {"<pad>": 0, "<unk>": 1}
for sent, _ in training_data:
    for word in sent.split():
        word_to_ix.setdefault(word, len(word_to_ix))
tag_to_ix = {"DET": 0, "NN": 1, "V": 2, "ADJ": 3}


def prepare(seq, to_ix):
    return torch.tensor([to_ix.get(w, 1) for w in seq.split()])


embedding = nn.Embedding(len(word_to_ix), 6)
lstm = nn.LSTM(6, 10, batch_first=True)
hidden2tag = nn.Linear(10, len(tag_to_ix))
optimizer = torch.optim.SGD(nn.ModuleList([embedding, lstm, hidden2tag]).parameters(), lr=0.1)
loss_function = nn.CrossEntropyLoss(ignore_index=-1)
x = pad_sequence([prepare(s, word_to_ix) for s, _ in training_data], batch_first=True)
tags = [prepare(t, tag_to_ix) for _, t in training_data]
y = pad_sequence(tags, batch_first=True, padding_value=-1)
for _ in range(3):
    optimizer.zero_grad()
    scores = hidden2tag(lstm(embedding(x))[0])
    loss = loss_function(scores.flatten(0, 1), y.flatten())
    loss.backward()
    optimizer.step()

test = "the cat sleeps"
print(hidden2tag(lstm(embedding(prepare(test, word_to_ix)))[0]).argmax(1))
