# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(8)
BINS = 5
sizes = [(28, 36), (36, 28), (28, 36), (30, 40), (28, 36), (32, 32)]
postcards = [torch.rand(h, w, 3) for h, w in sizes]


# %%
def prepare(rgb):
    rgb = rgb[:24, :24]
    rgb = rgb.permute(2, 0, 1)
    light = rgb.mean(0, keepdim=True)
    warmth = (rgb[0] - rgb[2] + 1) / 2
    return light, (warmth * BINS).long().clamp(max=BINS - 1)


pairs = [prepare(p) for p in postcards]
L = torch.stack([p[0] for p in pairs])
tones = torch.stack([p[1] for p in pairs])


# %%
class Colorizer(nn.Module):
    def __init__(self):
        super().__init__()
        self.enc1 = nn.Conv2d(1, 8, 3, padding=1)
        self.enc2 = nn.Conv2d(8, 16, 3, stride=2, padding=1)
        self.up = nn.ConvTranspose2d(16, 8, 2, stride=2)
        self.dec = nn.Conv2d(16, 8, 3, padding=1)
        self.head = nn.Conv2d(8, BINS, 1)

    def forward(self, x):
        e1 = F.relu(self.enc1(x))
        e2 = F.relu(self.enc2(e1))
        d = torch.cat([self.up(e2), e1], dim=1)
        return self.head(F.relu(self.dec(d)))


model = Colorizer()
opt = torch.optim.Adam(model.parameters(), 1e-3)
palette = nn.Embedding(BINS, 3)

# %%
for epoch in range(2):
    total = 0
    for i in range(0, len(L), 3):
        xb, yb = L[i : i + 3], tones[i : i + 3]
        out = model(xb)
        loss = F.cross_entropy(out, yb)
        opt.zero_grad()
        loss.backward()
        opt.step()
        total += loss.item()
    print(epoch, total)

# %%
old_photo = torch.rand(24, 24, 3)
with torch.no_grad():
    gray = prepare(old_photo)[0]
    colored = palette(model(gray[None]).argmax(1))
print(colored.shape)
