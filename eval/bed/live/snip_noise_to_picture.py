import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(17)
cnn = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Conv2d(8, 12, 3)).eval()
png = torch.rand(20, 24, 4)
style = png[..., :3].permute(2, 0, 1).unsqueeze(0)


def gram(features):
    _, c, h, w = features.shape
    f = features.view(c, h * w)
    return f @ f.t() / (c * h * w)


target = gram(cnn(style)).detach()
image = torch.rand(1, 3, 20, 24, requires_grad=True)
optimizer = torch.optim.Adam([image], lr=0.05)

for step in range(3):
    optimizer.zero_grad()
    loss = F.mse_loss(gram(cnn(image).contiguous()), target)
    loss.backward()
    optimizer.step()
    print(step, loss.item())
