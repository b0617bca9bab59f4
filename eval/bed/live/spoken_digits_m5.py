import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(9)
SAMPLES = 800
words = ["zero", "one", "two", "three", "four"]
manifest = [(words[i % 5], 1, 640 + 17 * i) for i in range(20)]


def load(channels, frames):
    return torch.randn(channels, frames) * 0.1


class Digits(torch.utils.data.Dataset):
    def __len__(self):
        return len(manifest)

    def __getitem__(self, n):
        word, channels, frames = manifest[n]
        waveform = load(channels, frames)
        waveform = waveform[:, :SAMPLES]
        waveform = F.pad(waveform, (0, max(0, SAMPLES - waveform.size(1))))
        return waveform, words.index(word)


class M5(nn.Module):
    def __init__(self, n_input=1, n_output=3, n_channel=12):
        super().__init__()
        self.conv1 = nn.Conv1d(n_input, n_channel, kernel_size=40, stride=8)
        self.bn1 = nn.BatchNorm1d(n_channel)
        self.conv2 = nn.Conv1d(n_channel, 2 * n_channel, kernel_size=3)
        self.fc1 = nn.Linear(2 * n_channel, n_output)

    def forward(self, x):
        x = F.max_pool1d(F.relu(self.bn1(self.conv1(x))), 4)
        x = F.relu(self.conv2(x))
        x = F.avg_pool1d(x, x.shape[-1]).squeeze(-1)
        return F.log_softmax(self.fc1(x), dim=-1)


train_loader = torch.utils.data.DataLoader(Digits(), batch_size=8, shuffle=True)
model = M5(n_input=1, n_output=len(words))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)


def train():
    model.train()
    for data, target in train_loader:
        output = model(data)
        loss = F.nll_loss(output, target)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


def predict(waveform):
    model.eval()
    mono = waveform.mean(0, keepdim=True)
    return words[model(mono.unsqueeze(0)).argmax().item()]


for _ in range(2):
    train()
print(predict(load(2, 900)))
