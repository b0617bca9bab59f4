import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(31)
N_SENSORS, STEPS, LATENT = 5, 24, 6


class Detector(nn.Module):
    def __init__(self):
        super().__init__()
        self.mode = nn.Embedding(3, 4)
        self.encoder = nn.Sequential(nn.Conv1d(N_SENSORS, 10, 4, 2, 1), nn.ReLU(), nn.Flatten())
        self.to_stats = nn.Linear(10 * STEPS // 2, 2 * LATENT)
        self.expand = nn.Linear(LATENT + 4, 7 * STEPS)
        self.to_signal = nn.Conv1d(7, N_SENSORS, 3, padding=1)

    def forward(self, x, mode):
        mu, logvar = self.to_stats(self.encoder(x)).chunk(2, dim=1)
        z = mu + torch.randn_like(mu) * (0.5 * logvar).exp()
        h = self.expand(torch.cat([z, self.mode(mode)], dim=1))
        kl = -0.5 * (1 + logvar - mu**2 - logvar.exp()).mean()
        return self.to_signal(h.view(len(x), 7, STEPS).relu()), kl


def resample(cycle):
    return F.interpolate(cycle[None], size=STEPS, mode="linear")[0]


cycles = [torch.randn(N_SENSORS, n).cumsum(1) for n in torch.randint(20, 40, (32,)).tolist()]
X = torch.stack([resample(cycle) for cycle in cycles])
rpm = torch.tensor([900, 1450, 2900]).repeat(11)[:32]
modes = rpm.unique(return_inverse=True)[1]

model = Detector()
critic = nn.Sequential(
    nn.Conv1d(N_SENSORS, 8, 5), nn.LeakyReLU(0.2), nn.AdaptiveAvgPool1d(1), nn.Flatten()
)
critic.append(nn.Linear(8, 1))
opt_g = torch.optim.Adam(model.parameters(), lr=2e-3)
opt_d = torch.optim.Adam(critic.parameters(), lr=1e-3)

for x, mode in zip(X.split(8), modes.split(8), strict=True):
    recon, kl = model(x, mode)

    opt_d.zero_grad()
    d_loss = F.softplus(-critic(x)).mean() + F.softplus(critic(recon.detach())).mean()
    d_loss.backward()
    opt_d.step()

    opt_g.zero_grad()
    g_loss = F.mse_loss(recon, x) + 0.1 * kl + 0.05 * F.softplus(-critic(recon)).mean()
    g_loss.backward()
    opt_g.step()

model.eval()
with torch.no_grad():
    errors = (model(X, modes)[0] - X).pow(2).mean((1, 2))
worst = errors.argmax().item()

probe = X[worst : worst + 1].clone().requires_grad_()
score = (model(probe, modes[worst : worst + 1])[0] - probe).pow(2).mean((0, 2))
for sensor in range(N_SENSORS):
    (blame,) = torch.autograd.grad(score[sensor], probe, retain_graph=True)
    print(sensor, blame.abs().sum(2))
