import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

torch.manual_seed(17)
hp = {"n_mels": 20, "n_symbols": 35, "n_speakers": 3, "dim": 16}
speakers = [225, 226, 228, 225, 228, 226]
speaker_index = {s: i for i, s in enumerate(sorted(set(speakers)))}
utterances = [
    (torch.randint(1, 35, (5 + i,)), torch.randn(20, 9 + i), speaker_index[s])
    for i, s in enumerate(speakers)
]


def collate(batch):
    text = pad_sequence([b[0] for b in batch], batch_first=True)
    mel = pad_sequence([b[1].T for b in batch], batch_first=True)
    return text, mel, torch.tensor([b[2] for b in batch])


class Synthesizer(nn.Module):
    def __init__(self, n_mels, n_symbols, n_speakers, dim):
        super().__init__()
        self.symbols = nn.Embedding(n_symbols, dim)
        self.voices = nn.Embedding(n_speakers, dim)
        self.prenet = nn.Linear(n_mels, dim)
        self.cell = nn.GRUCell(dim, dim)
        self.to_mel = nn.Linear(2 * dim, n_mels)
        self.postnet = nn.Conv1d(n_mels, n_mels, 5, padding=2)

    def forward(self, text, mel, speaker):
        memory, state = self.symbols(text), self.voices(speaker)
        frames = []
        for previous in F.pad(mel, (0, 0, 1, -1)).unbind(1):
            state = self.cell(self.prenet(previous).relu(), state)
            context = (memory @ state[:, :, None]).softmax(1).mul(memory).sum(1)
            frames.append(self.to_mel(torch.cat([state, context], 1)))
        coarse = torch.stack(frames, 2)
        return coarse, coarse + self.postnet(coarse)


model = Synthesizer(**hp)
judge = nn.Sequential(nn.Conv1d(20, 8, 3), nn.AdaptiveAvgPool1d(1), nn.Flatten(), nn.Linear(8, 3))
opt = torch.optim.Adam(model.parameters())
judge_opt = torch.optim.Adam(judge.parameters())
for text, mel, speaker in DataLoader(utterances, batch_size=3, collate_fn=collate):
    coarse, fine = model(text, mel, speaker)
    mel_loss = F.mse_loss(coarse, mel.mT) + F.mse_loss(fine, mel.mT)
    opt.zero_grad()
    mel_loss.backward()
    opt.step()
    judge_loss = F.cross_entropy(judge(fine.detach()), speaker)
    judge_opt.zero_grad()
    judge_loss.backward()
    judge_opt.step()
    print(mel_loss.item(), judge_loss.item())
