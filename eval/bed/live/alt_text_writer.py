from collections import Counter

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(0)
TEXTS = ["a dog runs", "a cat sits on grass", "a dog sits", "two birds on a wire", "a cat runs far"]


class Vocabulary:
    def __init__(self, texts):
        self.counts = Counter(word for text in texts for word in text.split())
        self.itos = ["<pad>", "<start>", "<end>", *self.counts]
        self.stoi = {word: i for i, word in enumerate(self.itos)}

    def encode(self, text):
        return torch.tensor([self.stoi[w] for w in ["<start>", *text.split(), "<end>"]])


class EncoderCNN(nn.Module):
    def __init__(self, embed_size):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(3, 20, 3, 2), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
        self.embed = nn.Linear(20, embed_size)

    def forward(self, images):
        with torch.no_grad():
            features = self.cnn(images)
        return self.embed(features.flatten(1))


class DecoderRNN(nn.Module):
    def __init__(self, embed_size, hidden_size, vocab_size):
        super().__init__()
        self.embed = nn.Embedding(vocab_size, embed_size)
        self.lstm = nn.LSTM(embed_size, hidden_size, batch_first=True)
        self.linear = nn.Linear(hidden_size, vocab_size)

    def forward(self, features, captions):
        words = self.embed(captions[:, :-1])
        hiddens, _ = self.lstm(torch.cat([features.unsqueeze(1), words], 1))
        return self.linear(hiddens)


def collate(batch):
    images, captions = zip(*batch, strict=True)
    return torch.stack(images), pad_sequence(captions, batch_first=True, padding_value=0)


def to_tensor(photo):
    return photo.permute(2, 0, 1).float() / 255


def train_epoch(loader, encoder, decoder, criterion, optimizer):
    for images, captions in loader:
        outputs = decoder(encoder(images), captions)
        loss = criterion(outputs.reshape(-1, outputs.size(2)), captions.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return loss.item()


vocab = Vocabulary(TEXTS)
pairs = [(to_tensor(torch.randint(256, (18, 18, 3))), vocab.encode(text)) for text in TEXTS]
loader = DataLoader(pairs, batch_size=3, collate_fn=collate)
encoder, decoder = EncoderCNN(12), DecoderRNN(12, 24, len(vocab.itos))
criterion = nn.CrossEntropyLoss(ignore_index=0)
optimizer = torch.optim.Adam([*decoder.parameters(), *encoder.embed.parameters()])
for epoch in range(2):
    print(epoch, train_epoch(loader, encoder, decoder, criterion, optimizer))
