import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(9)
N_CLASSES, VOID = 5, 255


def get_batch(n):
    labels = torch.randint(N_CLASSES, (n, 12, 12))
    labels[:, 0] = VOID
    return torch.rand(n, 3, 12, 12), torch.rand(n, 12, 12), labels


class FuseNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.rgb_stem = nn.Conv2d(3, 8, 3, padding=1)
        self.depth_stem = nn.Conv2d(1, 8, 3, padding=1)
        self.mix = nn.Conv2d(8, 8, 3, padding=1)
        self.segment = nn.Conv2d(8, N_CLASSES, 1)

    def forward(self, rgb, depth):
        fused = self.rgb_stem(rgb) + self.depth_stem(depth.unsqueeze(1))
        features = F.relu(self.mix(F.relu(fused)))
        return self.segment(features), features.mean((2, 3))


def set_requires_grad(net, flag):
    for param in net.parameters():
        param.requires_grad = flag


class AdaptationModel:
    def __init__(self):
        self.net = FuseNet()
        self.critic = nn.Sequential(nn.Linear(8, 6), nn.LeakyReLU(0.2), nn.Linear(6, 2))
        self.opt_net = torch.optim.SGD(self.net.parameters(), lr=0.01)
        self.opt_critic = torch.optim.Adam(self.critic.parameters())
        self.seg_criterion = nn.CrossEntropyLoss(ignore_index=VOID)

    def domain_loss(self, features, domain):
        return F.cross_entropy(self.critic(features), torch.full((len(features),), domain))

    def optimize_parameters(self, source, target):
        logits, source_features = self.net(source[0], source[1])
        _, target_features = self.net(target[0], target[1])

        set_requires_grad(self.critic, False)
        self.opt_net.zero_grad()
        seg_loss = self.seg_criterion(logits, source[2])
        (seg_loss + 0.01 * self.domain_loss(target_features, 0)).backward()
        self.opt_net.step()

        set_requires_grad(self.critic, True)
        self.opt_critic.zero_grad()
        both = torch.cat([source_features, target_features]).detach()
        domains = torch.tensor([0] * len(source_features) + [1] * len(target_features))
        critic_loss = F.cross_entropy(self.critic(both), domains)
        critic_loss.backward()
        self.opt_critic.step()
        return seg_loss.item(), critic_loss.item()


model = AdaptationModel()
synthetic, real = [get_batch(4), get_batch(4)], [get_batch(4), get_batch(3)]
for source, target in zip(synthetic, real, strict=True):
    print(model.optimize_parameters(source, target))
