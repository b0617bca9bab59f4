import string

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(3)
hp = {"n_fft": 32, "hidden": 12, "ctc_weight": 0.3, "batch_size": 2}
symbols = ["<blank>", *string.ascii_lowercase, " ", "<sos>", "<eos>"]
SOS, EOS, IGNORE = symbols.index("<sos>"), symbols.index("<eos>"), -1


def spectrogram(wave):
    wave = wave.mean(0, keepdim=True)
    window = torch.hann_window(hp["n_fft"])
    return torch.stft(wave, hp["n_fft"], window=window, return_complex=True).abs().log1p()


def make_batch(items):
    specs = [spectrogram(wave).permute(2, 0, 1) for wave, _ in items]
    ids = [[symbols.index(c) for c in text] for _, text in items]
    feats = pad_sequence(specs, batch_first=True).permute(0, 2, 1, 3)
    ys_in = pad_sequence([torch.tensor([SOS, *y]) for y in ids], True, EOS)
    ys_out = pad_sequence([torch.tensor([*y, EOS]) for y in ids], True, IGNORE)
    return feats, ys_in, ys_out, torch.tensor([len(y) for y in ids])


class Recognizer(nn.Module):
    def __init__(self, n_symbols, hidden):
        super().__init__()
        self.subsample = nn.Conv2d(1, 4, 3, stride=2)
        self.listener = nn.GRU(4 * 8, hidden, batch_first=True, bidirectional=True)
        self.project = nn.Linear(hidden * 2, hidden)
        self.ctc_head = nn.Linear(hidden, n_symbols)
        self.embed = nn.Embedding(n_symbols, hidden)
        self.attend = nn.MultiheadAttention(hidden, 2, batch_first=True)
        self.speller = nn.Linear(hidden * 2, n_symbols)

    def forward(self, feats, ys_in):
        x = self.subsample(feats).relu().transpose(1, 2).flatten(2)
        memory = self.project(self.listener(x)[0])
        query = self.embed(ys_in)
        context, _ = self.attend(query, memory, memory)
        return self.ctc_head(memory), self.speller(torch.cat([query, context], -1))


def train_step(model, optimizer, batch):
    feats, ys_in, ys_out, lengths = batch
    frames, chars = model(feats, ys_in)
    log_probs = frames.log_softmax(-1).transpose(0, 1)
    ctc = F.ctc_loss(log_probs, ys_in[:, 1:], torch.full_like(lengths, len(log_probs)), lengths)
    att = F.cross_entropy(chars.flatten(0, 1), ys_out.flatten(), ignore_index=IGNORE)
    loss = hp["ctc_weight"] * ctc + (1 - hp["ctc_weight"]) * att
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()


manifest = [(400, "new line"), (320, "comma"), (480, "full stop"), (360, "undo")]
corpus = [(torch.randn(2, n), text) for n, text in manifest]
model = Recognizer(len(symbols), hp["hidden"])
optimizer = torch.optim.Adam(model.parameters(), lr=3e-4)
for batch in DataLoader(corpus, batch_size=hp["batch_size"], collate_fn=make_batch):
    print(train_step(model, optimizer, batch))
