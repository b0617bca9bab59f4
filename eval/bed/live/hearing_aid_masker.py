import torch
import torch.nn as nn

torch.manual_seed(30)
N_FFT, HOP, BLOCK = 62, 16, 320
window = torch.hann_window(N_FFT)
speech = torch.randn(3, 960)
noises = [torch.randn(n) for n in (1500, 700, 1100)]
noise = torch.stack([n.repeat(2)[:960] for n in noises])
mixture = speech + 0.5 * noise


class Masker(nn.Module):
    def __init__(self, bins):
        super().__init__()
        self.pre = nn.Linear(bins, 20)
        self.lstm = nn.LSTM(20, 24, batch_first=True)
        self.mask = nn.Linear(24, bins)

    def forward(self, wave, state=None):
        spec = torch.stft(wave, N_FFT, HOP, window=window, return_complex=True)
        features = spec.abs().log1p().transpose(1, 2)
        h, state = self.lstm(self.pre(features).relu(), state)
        mask = self.mask(h).sigmoid().transpose(1, 2)
        return torch.istft(spec * mask, N_FFT, HOP, window=window, length=wave.size(1)), state


def neg_snr(estimate, reference):
    error = (estimate - reference).pow(2).sum(1)
    return -10 * torch.log10(reference.pow(2).sum(1) / error).mean()


class Trainer:
    def __init__(self, model):
        self.model = model
        self.optimizer = torch.optim.Adam(model.parameters(), 1e-3)

    def fit(self, noisy, clean):
        state, history = None, []
        for x, y in zip(noisy.split(BLOCK, 1), clean.split(BLOCK, 1), strict=True):
            estimate, state = self.model(x, state)
            loss = neg_snr(estimate, y)
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            state = (state[0].detach(), state[1].detach())
            history.append(loss.item())
        return history


trainer = Trainer(Masker(N_FFT // 2 + 1))
print(trainer.fit(mixture, speech))
