# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
commands = ["yes", "no", "up", "down", "_silence_", "_unknown_"]
recordings = [
    (torch.randn(2 if i % 5 == 3 else 1, 1600 - 130 * (i % 3)), commands[i % 6]) for i in range(18)
]
mel_bank = torch.rand(16, 65)


# %%
class Commands(Dataset):
    def __len__(self):
        return len(recordings)

    def __getitem__(self, idx):
        signal, word = recordings[idx]
        signal = signal.mean(dim=0, keepdim=True)
        signal = F.pad(signal, (0, 1600 - signal.shape[1]))
        spec = torch.stft(signal, 128, 64, window=torch.hann_window(128), return_complex=True)
        mel = torch.log(mel_bank @ spec.abs() + 1e-6)
        return mel, commands.index(word)


# %%
class Net(nn.Module):
    def __init__(self, n_output):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 8, 3, padding=1)
        self.conv2 = nn.Conv2d(8, 12, 3, padding=1)
        self.fc1 = nn.Linear(12 * 4 * 6, 32)
        self.fc2 = nn.Linear(32, n_output)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = x.view(x.size(0), -1)
        return F.log_softmax(self.fc2(F.relu(self.fc1(x))), dim=1)


# %%
net = Net(len(commands))
optimizer = torch.optim.Adam(net.parameters(), lr=1e-3)
loader = DataLoader(Commands(), batch_size=6)
for _ in range(2):
    for data, target in loader:
        loss = F.nll_loss(net(data), target)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

# %%
clip, _ = Commands()[0]
print(commands[net(clip.unsqueeze(0)).argmax().item()])
