import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(4)
training_data = [
    ("two large margherita please", "QTY SIZE DISH O"),
    ("one small calzone with olives", "QTY SIZE DISH O EXTRA"),
    ("a marinara", "QTY DISH"),
    ("send three medium diavola with extra basil", "O QTY SIZE DISH O O EXTRA"),
    ("one large funghi", "QTY SIZE DISH"),
    ("two calzone with ham please", "QTY DISH O EXTRA O"),
]
word_to_ix = {"<pad>": 0, "<unk>": 1}
for text, _ in training_data:
    for word in text.split():
        word_to_ix.setdefault(word, len(word_to_ix))
tag_to_ix = {"O": 0, "QTY": 1, "SIZE": 2, "DISH": 3, "EXTRA": 4}


def prepare_words(text):
    return torch.tensor([word_to_ix.get(w, 1) for w in text.split()])


def collate(batch):
    sentences, tags = zip(*batch, strict=True)
    sentences = pad_sequence(sentences, batch_first=True)
    return sentences, pad_sequence(tags, batch_first=True, padding_value=-100)


class LSTMTagger(nn.Module):
    def __init__(self, embedding_dim, hidden_dim, vocab_size, tagset_size):
        super().__init__()
        self.word_embeddings = nn.Embedding(vocab_size, embedding_dim)
        self.lstm = nn.LSTM(embedding_dim, hidden_dim, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(hidden_dim * 2, tagset_size)

    def forward(self, sentences):
        lstm_out, _ = self.lstm(self.word_embeddings(sentences))
        return F.log_softmax(self.hidden2tag(lstm_out), dim=-1)


pairs = [
    (prepare_words(text), torch.tensor([tag_to_ix[t] for t in tags.split()]))
    for text, tags in training_data
]
loader = DataLoader(pairs, batch_size=3, collate_fn=collate)
model = LSTMTagger(8, 12, len(word_to_ix), len(tag_to_ix))
loss_function = nn.NLLLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for _ in range(4):
    for sentence_in, targets in loader:
        model.zero_grad()
        tag_scores = model(sentence_in)
        loss = loss_function(tag_scores.flatten(0, 1), targets.flatten())
        loss.backward()
        optimizer.step()

with torch.no_grad():
    print(model(prepare_words("four large napoli with capers")[None]).argmax(-1))
