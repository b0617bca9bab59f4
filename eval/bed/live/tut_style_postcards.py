import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(6)
imsize = 24
files = {
    "harbour.jpg": torch.rand(30, 40, 3),
    "woodcut.png": torch.rand(36, 36, 4),
    "linocut.jpg": torch.rand(48, 32, 3),
}


def image_loader(name):
    image = files[name][..., :3].permute(2, 0, 1).unsqueeze(0)
    return F.interpolate(image, size=(imsize, imsize), mode="bilinear")


cnn = nn.Sequential(
    nn.Conv2d(3, 8, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(8, 12, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(12, 16, 3, padding=1),
).eval()


def get_features(image):
    features = []
    x = image
    for layer in cnn:
        x = layer(x)
        if isinstance(layer, nn.Conv2d):
            features.append(x)
    return features


def gram_matrix(maps):
    b, c, h, w = maps.shape
    flat = maps.reshape(b * c, h * w)
    return torch.mm(flat, flat.t()) / maps.numel()


content_img = image_loader("harbour.jpg")
style_img = torch.stack([image_loader(n) for n in ["woodcut.png", "linocut.jpg"]]).mean(0)
content_target = get_features(content_img)[-1].detach()
style_targets = [gram_matrix(f).detach() for f in get_features(style_img)]

input_img = content_img.clone().requires_grad_(True)
optimizer = torch.optim.LBFGS([input_img], max_iter=3)


def closure():
    optimizer.zero_grad()
    features = get_features(input_img)
    content_score = F.mse_loss(features[-1], content_target)
    style_score = 0
    for feature, target in zip(features, style_targets, strict=True):
        style_score += F.mse_loss(gram_matrix(feature), target)
    loss = content_score + 1e5 * style_score
    loss.backward()
    return loss


for run in range(3):
    print(run, optimizer.step(closure).item())
