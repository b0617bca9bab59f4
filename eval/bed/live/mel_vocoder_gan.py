import itertools

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(12)
HOP, SEGMENT, NUM_MELS = 16, 256, 10
wavs = [torch.randn(n) * 0.1 for n in (400, 310, 520, 290)]
mel_basis = torch.rand(NUM_MELS, 33)


def mel_spectrogram(y):
    spec = torch.stft(y, 64, HOP, window=torch.hann_window(64), return_complex=True)
    return torch.log(mel_basis @ spec.abs()[..., :-1] + 1e-5)


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv_pre = nn.Conv1d(10, 24, 7, padding=3)
        self.ups = nn.ModuleList(nn.ConvTranspose1d(c, c // 2, 8, 4, 2) for c in (24, 12))
        self.conv_post = nn.Conv1d(6, 1, 7, padding=3)

    def forward(self, x):
        x = self.conv_pre(x)
        for up in self.ups:
            x = up(F.leaky_relu(x, 0.1))
        return torch.tanh(self.conv_post(x))


generator = Generator()
disc = nn.Sequential(nn.Conv1d(1, 8, 15, 4), nn.LeakyReLU(0.1), nn.Conv1d(8, 1, 3))
optim_g = torch.optim.AdamW(generator.parameters(), 2e-4)
optim_d = torch.optim.AdamW(disc.parameters(), 2e-4)
loader = torch.utils.data.DataLoader([w[:SEGMENT] for w in wavs], batch_size=4)

for audio in itertools.islice(itertools.cycle(loader), 3):
    mel = mel_spectrogram(audio)
    y = audio.unsqueeze(1)
    y_hat = generator(mel)

    optim_d.zero_grad()
    real, fake = disc(y), disc(y_hat.detach())
    loss_d = ((1 - real) ** 2).mean() + (fake**2).mean()
    loss_d.backward()
    optim_d.step()

    optim_g.zero_grad()
    loss_mel = F.l1_loss(mel_spectrogram(y_hat.squeeze(1)), mel)
    loss_adv = ((1 - disc(y_hat)) ** 2).mean()
    (loss_adv + 45 * loss_mel).backward()
    optim_g.step()

with torch.no_grad():
    print(generator(mel_spectrogram(wavs[0])[None]).shape)
