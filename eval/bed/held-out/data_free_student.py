import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(21)
cfg = {"nz": 20, "classes": 6, "batch": 8, "T": 4.0}


class ConvNet(nn.Module):
    def __init__(self, width, num_classes=6, in_ch=3):
        super().__init__()
        self.conv1 = nn.Conv2d(in_ch, width, 3, padding=1)
        self.conv2 = nn.Conv2d(width, 2 * width, 3, padding=1)
        self.fc = nn.Linear(2 * width * 3 * 3, num_classes)
        self.width = width

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        fmap = F.max_pool2d(F.relu(self.conv2(x)), 2)
        return self.fc(fmap.flatten(1)), fmap


class Generator(nn.Module):
    def __init__(self, nz, n_labels, nc=3):
        super().__init__()
        self.label_emb = nn.Embedding(n_labels, 5)
        self.l1 = nn.Linear(nz + 5, 16 * 6 * 6)
        self.up = nn.Sequential(nn.Upsample(scale_factor=2), nn.Conv2d(16, nc, 3, padding=1))

    def forward(self, z, y):
        x = self.l1(torch.cat([z, self.label_emb(y)], 1))
        return torch.tanh(self.up(x.view(len(z), 16, 6, 6)))


def kd_loss(s, t):
    T = cfg["T"]
    return F.kl_div(F.log_softmax(s / T, 1), F.softmax(t / T, 1), reduction="batchmean") * T * T


teacher = ConvNet(12, cfg["classes"]).eval().requires_grad_(False)
student = ConvNet(4, cfg["classes"])
regressor = nn.Conv2d(2 * student.width, 2 * teacher.width, 1)
generator = Generator(cfg["nz"], cfg["classes"])
opt_g = torch.optim.Adam(generator.parameters(), 1e-3)
opt_s = torch.optim.SGD([*student.parameters(), *regressor.parameters()], 0.01)

for _ in range(4):
    y = torch.randint(cfg["classes"], (cfg["batch"],))
    fake = generator(torch.randn(cfg["batch"], cfg["nz"]), y)
    t_logits, t_map = teacher(fake)
    loss_g = F.cross_entropy(t_logits, y) - 0.1 * t_map.abs().mean()
    opt_g.zero_grad()
    loss_g.backward()
    opt_g.step()

    s_logits, s_map = student(fake.detach())
    loss_s = kd_loss(s_logits, t_logits.detach()) + F.mse_loss(regressor(s_map), t_map.detach())
    opt_s.zero_grad()
    loss_s.backward()
    opt_s.step()

test_x, test_y = torch.rand(20, 3, 12, 12), torch.arange(20) % 6
student.eval()
with torch.no_grad():
    for xb, yb in zip(test_x.split(8), test_y.split(8)):  # noqa: B905
        print(F.cross_entropy(student(xb)[0], yb).item())
