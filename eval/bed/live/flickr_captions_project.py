import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(4)
captions = [
    "a dog runs on the grass",
    "two children play",
    "a man rides a red bike",
    "a girl jumps",
    "the dog catches a ball in the park",
    "people walk on the beach",
]
words = sorted({w for c in captions for w in c.split()})
stoi = {"<pad>": 0, "<start>": 1, "<end>": 2}
for w in words:
    stoi[w] = len(stoi)
vocab_size = len(stoi)
embed_size, hidden_size = 16, 24


def encode(caption):
    return torch.tensor([1] + [stoi[w] for w in caption.split()] + [2])


def collate(batch):
    imgs, caps = zip(*batch, strict=True)
    return torch.stack(imgs), pad_sequence(caps, batch_first=True, padding_value=0)


class DecoderRNN(nn.Module):
    def __init__(self, embed_size, hidden_size, vocab_size):
        super().__init__()
        self.embed = nn.Embedding(vocab_size, embed_size)
        self.lstm = nn.LSTM(embed_size, hidden_size, batch_first=True)
        self.linear = nn.Linear(hidden_size, vocab_size)

    def forward(self, features, tokens):
        inputs = torch.cat((features.unsqueeze(1), self.embed(tokens[:, :-1])), dim=1)
        hiddens, _ = self.lstm(inputs)
        return self.linear(hiddens)


encoder = nn.Sequential(
    nn.Conv2d(3, 8, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(2), nn.Flatten(), nn.Linear(32, embed_size)
)
decoder = DecoderRNN(embed_size, hidden_size, vocab_size)
pairs = [(torch.rand(3, 20, 20), encode(c)) for c in captions]
data_loader = DataLoader(pairs, batch_size=3, collate_fn=collate)
criterion = nn.CrossEntropyLoss(ignore_index=0)
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])

for epoch in range(2):
    for images, targets in data_loader:
        outputs = decoder(encoder(images), targets)
        loss = criterion(outputs.reshape(-1, outputs.shape[2]), targets.reshape(-1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("Epoch", epoch, "perplexity", loss.exp().item())
