import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence

torch.manual_seed(15)
training_data = [
    ("Mara studied physics in Oslo", "NAME O FIELD O CITY"),
    ("Ivo writes Python", "NAME O SKILL"),
    ("she taught chemistry in Lima for years", "O O FIELD O CITY O O"),
    ("Tomas knows SQL and Rust", "NAME O SKILL O SKILL"),
]
word_to_ix = {"<pad>": 0, "<unk>": 1}
for sentence, _ in training_data:
    for word in sentence.split():
        word_to_ix.setdefault(word, len(word_to_ix))
tag_to_ix = {"O": 0, "NAME": 1, "FIELD": 2, "CITY": 3, "SKILL": 4}
EMBEDDING_DIM, HIDDEN_DIM = 12, 9


def prepare_sequence(sentence):
    return torch.tensor([word_to_ix.get(w, 1) for w in sentence.split()])


class Tagger(nn.Module):
    def __init__(self, vocab_size, tagset_size):
        super().__init__()
        self.word_embeddings = nn.Embedding(vocab_size, EMBEDDING_DIM)
        self.lstm = nn.LSTM(EMBEDDING_DIM, HIDDEN_DIM, bidirectional=True, batch_first=True)
        self.hidden2tag = nn.Linear(HIDDEN_DIM * 2, tagset_size)

    def forward(self, sentences):
        lstm_out, _ = self.lstm(self.word_embeddings(sentences))
        return self.hidden2tag(lstm_out).log_softmax(-1)


sentences = [prepare_sequence(s) for s, _ in training_data]
tags = [torch.tensor([tag_to_ix[t] for t in line.split()]) for _, line in training_data]
X = pad_sequence(sentences, batch_first=True)
Y = pad_sequence(tags, batch_first=True, padding_value=-1)

model = Tagger(len(word_to_ix), len(tag_to_ix))
loss_function = nn.NLLLoss(ignore_index=-1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for epoch in range(3):
    model.zero_grad()
    tag_scores = model(X)
    loss = loss_function(tag_scores.permute(0, 2, 1), Y)
    loss.backward()
    optimizer.step()
    print(epoch, loss.item())

with torch.no_grad():
    print(model(prepare_sequence("Nadia knows Python")[None]).argmax(-1))
