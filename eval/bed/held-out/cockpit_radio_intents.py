import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(8)
config = {"n_fft": 64, "samples": 800, "airports": 3, "intents": 4, "roles": 2}
calls = [
    {"wave": torch.randn(2, n), "airport": i % 3, "intent": i % 4, "role": i % 2}
    for i, n in enumerate([760, 910, 800, 640, 1020, 870, 700, 950, 820, 780])
]


def log_spectrogram(wave):
    window = torch.hann_window(config["n_fft"])
    spec = torch.stft(wave, config["n_fft"], 32, window=window, return_complex=True)
    return spec.abs().add(1e-5).log()


def prepare(call):
    wave = call["wave"].mean(0, keepdim=True)
    wave = F.pad(wave, (0, config["samples"] - wave.size(1)))
    return log_spectrogram(wave), call["airport"], call["intent"], call["role"]


class RadioNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.front = nn.Sequential(nn.Conv2d(1, 4, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2))
        self.lstm = nn.LSTM(4 * 16, 12, batch_first=True, bidirectional=True)
        self.airport = nn.Embedding(config["airports"], 5)
        self.intent = nn.Linear(2 * 12 + 5, config["intents"])
        self.role = nn.Linear(2 * 12, config["roles"])

    def forward(self, spec, airport):
        frames = self.front(spec).flatten(1, 2).transpose(1, 2)
        out, _ = self.lstm(frames)
        pooled = out.mean(dim=1)
        return self.intent(torch.cat([pooled, self.airport(airport)], -1)), self.role(pooled)


class Solver:
    def __init__(self, net, loader):
        self.net, self.loader = net, loader
        self.optimizer = torch.optim.Adam(net.parameters())

    def evaluate(self):
        self.net.eval()
        with torch.no_grad():
            hits = [self.net(s, a)[0].argmax(1) == y for s, a, y, _ in self.loader]
        return torch.cat(hits).float().mean().item()

    def fit(self, epochs):
        for epoch in range(epochs):
            self.net.train()
            for spec, airport, intent, role in self.loader:
                intent_logits, role_logits = self.net(spec, airport)
                loss = F.cross_entropy(intent_logits, intent)
                loss = loss + 0.3 * F.cross_entropy(role_logits, role)
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
            print(f"epoch {epoch}: intent accuracy {self.evaluate():.2f}")


Solver(RadioNet(), DataLoader([prepare(c) for c in calls], batch_size=4)).fit(2)
