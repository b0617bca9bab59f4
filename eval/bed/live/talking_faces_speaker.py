import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(10)
SAMPLES = 200
index = [(103, 260, 0), (118, 150, 1), (240, 310, 2), (103, 200, 1), (118, 280, 0), (240, 90, 2)]
speakers = sorted({speaker for speaker, _, _ in index})
cameras = ["left", "centre", "right"]


def fix_length(wave):
    wave = wave[:, :SAMPLES]
    return F.pad(wave, (0, SAMPLES - wave.size(1)))


def load_item(speaker, n_samples, camera):
    return {
        "audio": fix_length(torch.randn(1, n_samples)),
        "face": torch.rand(1, 10, 10),
        "camera": camera,
        "speaker": speakers.index(speaker),
    }


class AudioVisualNet(nn.Module):
    def __init__(self, n_speakers, dim=12):
        super().__init__()
        self.voice = nn.Conv1d(1, 8, 16, stride=8)
        self.voice_fc = nn.Linear(16, dim)
        self.face = nn.Sequential(nn.Conv2d(1, 2, 3), nn.ReLU(), nn.Flatten(), nn.Linear(128, dim))
        self.camera = nn.Embedding(len(cameras), dim)
        self.centres = nn.Parameter(torch.randn(n_speakers, dim))

    def forward(self, audio, face, camera):
        frames = self.voice(audio).relu()
        voice = self.voice_fc(torch.cat([frames.mean(2), frames.std(2)], 1))
        look = self.face(face) + self.camera(camera)
        cosine = F.linear(F.normalize(voice + look), F.normalize(self.centres))
        return F.normalize(voice), F.normalize(look), 10 * cosine


def sync_loss(voice, look):
    similarity = voice @ look.T
    return F.cross_entropy(similarity / 0.1, torch.arange(len(voice)))


def train(net, loader, epochs):
    optimizer = torch.optim.Adam(net.parameters(), lr=1e-3)
    for epoch in range(epochs):
        for batch in loader:
            voice, look, logits = net(batch["audio"], batch["face"], batch["camera"])
            id_loss = F.cross_entropy(logits, batch["speaker"])
            loss = id_loss + sync_loss(voice, look)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch}: {loss.item():.3f}")


loader = DataLoader([load_item(*row) for row in index], batch_size=4)
train(AudioVisualNet(len(speakers)), loader, epochs=2)
