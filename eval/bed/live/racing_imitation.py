# %%
import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(3)
rng = np.random.default_rng(3)
STACK = 4
screens = rng.integers(0, 255, (30, 36, 36, 3), dtype=np.uint8)
steering = np.resize([0, -1, 1, 0, 1], 30)


def preprocess(screen):
    return screen.mean(axis=2).astype(np.float32) / 255


class Demonstrations(Dataset):
    def __len__(self):
        return len(screens)

    def __getitem__(self, i):
        recent = [max(j, 0) for j in range(i - STACK + 1, i + 1)]
        frames = np.stack([preprocess(screens[j]) for j in recent])
        return torch.from_numpy(frames), int(steering[i]) + 1


# %%
class Driver(nn.Module):
    def __init__(self, n_actions):
        super().__init__()
        self.conv = nn.Sequential(
            nn.Conv2d(STACK, 8, 8, stride=4),
            nn.ReLU(),
            nn.Conv2d(8, 16, 4, stride=2),
            nn.ReLU(),
        )
        self.fc = nn.Sequential(nn.Linear(144, 32), nn.ReLU(), nn.Linear(32, n_actions))

    def forward(self, x):
        x = self.conv(x)
        return self.fc(x.view(x.size(0), -1))


driver = Driver(n_actions=3)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(driver.parameters(), lr=1e-3)
for _ in range(2):
    for frames, expert in DataLoader(Demonstrations(), batch_size=10, shuffle=True):
        loss = criterion(driver(frames), expert)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

# %%
driver.eval()
first = preprocess(screens[0])
state = torch.from_numpy(np.stack([first] * STACK))
with torch.no_grad():
    print("steer", driver(state.unsqueeze(0)).argmax(1).item() - 1)
