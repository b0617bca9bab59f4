import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(21)
vgg = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.ReLU(), nn.Conv2d(8, 12, 3, padding=1))
vgg.eval().requires_grad_(False)
photo = torch.rand(18, 24, 3)
content = photo.permute(2, 0, 1).unsqueeze(0).contiguous()
style = torch.rand(1, 3, 18, 24)


def get_features(image):
    features = []
    x = image
    for layer in vgg:
        x = layer(x)
        features.append(x)
    return features


def gram(f):
    f = f.flatten(2)
    return f @ f.transpose(1, 2) / f.numel()


content_features = get_features(content)
style_gram = gram(get_features(style)[1])
target = content.clone().requires_grad_(True)
optimizer = torch.optim.Adam([target], lr=0.01)
for _ in range(5):
    features = get_features(target)
    loss = F.mse_loss(features[2], content_features[2])
    loss = loss + 100 * F.mse_loss(gram(features[1]), style_gram)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
