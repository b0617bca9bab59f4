import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(3)
sentences = ["chop the onion", "pour oil into the pan", "stir the soup slowly", "add salt"] * 2
words = sorted({w for s in sentences for w in s.split()})
stoi = {w: i for i, w in enumerate(["<pad>", "<bos>", "<eos>", *words])}
videos = [torch.rand(n, 3, 16, 16) for n in (9, 12, 7, 10, 8, 11, 9, 14)]


def sample_frames(video, count=4):
    return video[torch.linspace(0, len(video) - 1, count).long()]


def encode(sentence):
    return torch.tensor([stoi[w] for w in ["<bos>", *sentence.split(), "<eos>"]])


def collate(batch):
    clips = torch.stack([sample_frames(video) for video, _ in batch])
    return clips, pad_sequence([caption for _, caption in batch], batch_first=True)


class Narrator(nn.Module):
    def __init__(self, vocab_size, embed_size=20, hidden_size=32):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(3, 8, 3, 2, 1), nn.ReLU(), nn.AdaptiveAvgPool2d(2))
        self.init_h = nn.Linear(8 * 2 * 2, hidden_size)
        self.embed = nn.Embedding(vocab_size, embed_size)
        self.rnn = nn.GRU(embed_size, hidden_size, batch_first=True, bidirectional=False)
        self.fc = nn.Linear(hidden_size, vocab_size)

    def forward(self, clips, tokens):
        b, t = clips.shape[:2]
        features = self.cnn(clips.flatten(0, 1)).view(b, t, -1)
        h0 = torch.tanh(self.init_h(features.mean(1))).unsqueeze(0)
        states, _ = self.rnn(self.embed(tokens), h0)
        return self.fc(states)


class Trainer:
    def __init__(self, model):
        self.model = model
        self.optimizer = torch.optim.Adam(model.parameters(), lr=3e-3)
        self.criterion = nn.CrossEntropyLoss(ignore_index=stoi["<pad>"])

    def run_epoch(self, loader, training):
        self.model.train(training)
        total = 0.0
        for clips, captions in loader:
            with torch.set_grad_enabled(training):
                logits = self.model(clips, captions[:, :-1])
                loss = self.criterion(logits.flatten(0, 1), captions[:, 1:].reshape(-1))
            if training:
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
            total += loss.item()
        return total / len(loader)


pairs = [(videos[i], encode(s)) for i, s in enumerate(sentences)]
loader = DataLoader(pairs, batch_size=4, collate_fn=collate)
trainer = Trainer(Narrator(len(stoi)))
for epoch in range(2):
    print(epoch, trainer.run_epoch(loader, True), trainer.run_epoch(loader, False))
