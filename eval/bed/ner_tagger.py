import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

torch.manual_seed(11)
rs = np.random.RandomState(11)
TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]
PAD_TAG = -100
sentences = [rs.randint(1, 500, rs.randint(4, 22)).tolist() for _ in range(24)]
tag_ids = [rs.randint(0, len(TAGS), len(s)).tolist() for s in sentences]


def pad(rows, value):
    longest = max(len(row) for row in rows)
    return torch.tensor([row + [value] * (longest - len(row)) for row in rows])


def batches(size):
    for start in range(0, len(sentences), size):
        words, tags = sentences[start : start + size], tag_ids[start : start + size]
        yield pad(words, 0), pad(tags, PAD_TAG), [len(w) for w in words]


class BiLSTMTagger(nn.Module):
    def __init__(self, n_words, n_tags, emb_size=64, hidden_size=100):
        super().__init__()
        self.word_embeds = nn.Embedding(n_words, emb_size)
        self.rnn = nn.LSTM(emb_size, hidden_size, batch_first=True, bidirectional=True)
        self.hidden2tag = nn.Linear(hidden_size * 2, n_tags)

    def forward(self, tokens, lengths):
        embeds = self.word_embeds(tokens)
        packed = pack_padded_sequence(embeds, lengths, batch_first=True, enforce_sorted=False)
        states, _ = self.rnn(packed)
        states, _ = pad_packed_sequence(states, batch_first=True)
        states = states * (tokens != 0).unsqueeze(-1)
        return self.hidden2tag(states)


counts = np.bincount(np.concatenate(tag_ids))
tag_weights = torch.tensor(counts.sum() / counts, dtype=torch.float)
tagger = BiLSTMTagger(500, len(TAGS))
loss_function = nn.CrossEntropyLoss(weight=tag_weights)
optim = torch.optim.AdamW(tagger.parameters(), lr=2e-3)

for tokens, gold, lengths in batches(8):
    emissions = tagger(tokens, lengths)
    loss = loss_function(emissions.view(-1, len(TAGS)), gold.view(-1))
    tagger.zero_grad()
    loss.backward()
    optim.step()

all_preds, confidence = [], []
with torch.no_grad():
    for words, truth, lens in batches(8):
        log_probs = tagger(words, lens).log_softmax(-1)
        keep = truth != PAD_TAG
        picked = log_probs.gather(2, truth.clamp(min=0).unsqueeze(2)).squeeze(2)
        confidence.append(picked[keep].mean())
        all_preds.append(log_probs.argmax(-1)[keep])
print(torch.stack(confidence).mean(), [TAGS[i] for i in torch.cat(all_preds)[:10]])
