import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(7)
sentences = ["a dog runs on grass", "two kids play", "a man rides a red bike", "a cat sleeps"]
words = sorted({w for s in sentences for w in s.split()})
stoi = {w: i for i, w in enumerate(["<pad>", "<start>", "<end>", *words])}
embed_size, hidden_size, vocab_size = 16, 24, len(stoi)


def numericalize(sentence):
    return torch.tensor([stoi[w] for w in ["<start>", *sentence.split(), "<end>"]])


def collate(batch):
    imgs = torch.stack([item[0] for item in batch])
    caps = pad_sequence([item[1] for item in batch], batch_first=True, padding_value=0)
    return imgs, caps


class EncoderCNN(nn.Module):
    def __init__(self):
        super().__init__()
        self.resnet = nn.Sequential(nn.Conv2d(3, 32, 5, 2), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
        self.embed = nn.Linear(32, embed_size)

    def forward(self, images):
        features = self.resnet(images)
        features = features.view(features.size(0), -1)
        return self.embed(features)


class DecoderRNN(nn.Module):
    def __init__(self, embed_size, hidden_size, vocab_size):
        super().__init__()
        self.embed = nn.Embedding(vocab_size, embed_size)
        self.lstm = nn.LSTM(embed_size, hidden_size, batch_first=True)
        self.linear = nn.Linear(hidden_size, vocab_size)

    def forward(self, features, captions):
        embeddings = self.embed(captions[:, :-1])
        hiddens, _ = self.lstm(torch.cat((features.unsqueeze(1), embeddings), 1))
        return self.linear(hiddens)


dataset = [(torch.rand(3, 20, 20), numericalize(s)) for s in sentences]
loader = DataLoader(dataset, batch_size=2, collate_fn=collate)
encoder, decoder = EncoderCNN(), DecoderRNN(embed_size, hidden_size, vocab_size)
criterion = nn.CrossEntropyLoss(ignore_index=0)
optimizer = torch.optim.Adam([*decoder.parameters(), *encoder.embed.parameters()])
for _ in range(2):
    for images, captions in loader:
        outputs = decoder(encoder(images), captions)
        loss = criterion(outputs.reshape(-1, outputs.size(2)), captions.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
