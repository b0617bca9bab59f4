import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(11)
cfg = {"electrodes": 8, "window": 52, "gestures": 5, "subjects": 3, "batch": 16}
source_x = torch.randn(60, cfg["window"], cfg["electrodes"])
source_y = torch.arange(60) % cfg["gestures"]
source_subject = torch.arange(60) // 20
new_x = torch.randn(28, cfg["window"], cfg["electrodes"])
new_y = torch.arange(28) % 7


class EMGNet(nn.Module):
    def __init__(self, electrodes, gestures):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv1d(electrodes, 16, 5),
            nn.ReLU(),
            nn.Conv1d(16, 24, 5),
            nn.ReLU(),
            nn.AdaptiveAvgPool1d(1),
            nn.Flatten(),
        )
        self.classifier = nn.Linear(24, gestures)

    def forward(self, x):
        z = self.features(x.transpose(1, 2))
        return self.classifier(z), z


net = EMGNet(cfg["electrodes"], cfg["gestures"])
critic = nn.Linear(24, cfg["subjects"])
opt_net = torch.optim.Adam(net.parameters())
opt_critic = torch.optim.Adam(critic.parameters())
source = TensorDataset(source_x, source_y, source_subject)
for x, gesture, subject in DataLoader(source, batch_size=cfg["batch"], shuffle=True):
    logits, z = net(x)
    critic_loss = F.cross_entropy(critic(z.detach()), subject)
    opt_critic.zero_grad()
    critic_loss.backward()
    opt_critic.step()

    net_loss = F.cross_entropy(logits, gesture) - 0.1 * F.cross_entropy(critic(z), subject)
    opt_net.zero_grad()
    net_loss.backward()
    opt_net.step()

# calibrate for a new wearer
for p in net.parameters():
    p.requires_grad = False
net.classifier = nn.Linear(24, 7)
opt_new = torch.optim.SGD(net.classifier.parameters(), lr=0.05)
for xb, yb in DataLoader(TensorDataset(new_x, new_y), batch_size=10, shuffle=True):
    scores, _ = net(xb)
    loss = F.cross_entropy(scores, yb)
    opt_new.zero_grad()
    loss.backward()
    opt_new.step()

with torch.no_grad():
    print(net(new_x[:1])[0].argmax(1))
