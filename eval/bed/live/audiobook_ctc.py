"""A small convolutional and recurrent recogniser, trained with CTC."""

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(5)
hparams = {"n_feats": 13, "channels": 24, "rnn_dim": 16, "batch_size": 3}
CHARS = "_ abcdefghijklmnopqrstuvwxyz'"
lines = ["chapter one", "it was late", "he ran", "don't go", "the end", "she sat down"]
corpus = [(torch.randn(50 + 6 * i, 13), line) for i, line in enumerate(lines)]


def data_processing(items):
    feats = [mfcc for mfcc, _ in items]
    labels = [torch.tensor([CHARS.index(c) for c in text]) for _, text in items]
    input_lengths = torch.tensor([len(f) // 2 for f in feats])
    label_lengths = torch.tensor([len(t) for t in labels])
    feats = pad_sequence(feats, batch_first=True).transpose(1, 2)
    labels = pad_sequence(labels, batch_first=True)
    return feats, labels, input_lengths, label_lengths


class Recognizer(nn.Module):
    def __init__(self, n_feats, channels, rnn_dim):
        super().__init__()
        self.cnn = nn.Sequential(
            nn.Conv1d(n_feats, channels, 5, stride=2, padding=2),
            nn.GELU(),
            nn.Conv1d(channels, channels, 3, padding=1),
        )
        self.rnn = nn.GRU(channels, rnn_dim, batch_first=True, bidirectional=True)
        self.classifier = nn.Linear(2 * rnn_dim, len(CHARS))

    def forward(self, x):
        x, _ = self.rnn(self.cnn(x).transpose(1, 2))
        return self.classifier(x).log_softmax(-1)


def main():
    model = Recognizer(hparams["n_feats"], hparams["channels"], hparams["rnn_dim"])
    loader = DataLoader(corpus, hparams["batch_size"], collate_fn=data_processing)
    criterion = nn.CTCLoss(blank=0, zero_infinity=True)
    optimizer = torch.optim.AdamW(model.parameters(), 5e-4)
    for feats, labels, input_lengths, label_lengths in loader:
        optimizer.zero_grad()
        output = model(feats)
        loss = criterion(output.transpose(0, 1), labels, input_lengths, label_lengths)
        loss.backward()
        optimizer.step()
        best = output[0].argmax(-1).unique_consecutive()
        print(loss.item(), "".join(CHARS[i] for i in best if i))


if __name__ == "__main__":
    main()
