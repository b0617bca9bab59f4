# %%
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(4)
vgg = nn.Sequential(
    nn.Conv2d(3, 8, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(8, 12, 3, padding=1),
    nn.ReLU(),
    nn.MaxPool2d(2),
    nn.Conv2d(12, 16, 3, padding=1),
).eval()
vgg.requires_grad_(False)
disk = {"bridge.jpg": torch.rand(30, 40, 3), "waves.png": torch.rand(36, 28, 4)}


# %%
def load_image(name):
    pixels = disk[name][:, :, :3]
    image = pixels.permute(2, 0, 1).unsqueeze(0)
    return F.interpolate(image, size=(24, 24))


def get_features(image):
    features = {}
    x = image
    for name, layer in vgg.named_children():
        x = layer(x)
        if name in ("0", "2", "5"):
            features[name] = x
    return features


def gram_matrix(tensor):
    _, d, h, w = tensor.size()
    flat = tensor.view(d, h * w)
    return torch.mm(flat, flat.t()) / (d * h * w)


# %%
content, style = load_image("bridge.jpg"), load_image("waves.png")
content_features = get_features(content)
style_grams = {k: gram_matrix(v) for k, v in get_features(style).items()}
target = content.clone().requires_grad_(True)
optimizer = torch.optim.Adam([target], lr=0.02)

# %%
for step in range(4):
    found = get_features(target)
    content_loss = F.mse_loss(found["5"], content_features["5"])
    style_losses = [F.mse_loss(gram_matrix(found[k]), style_grams[k]) for k in style_grams]
    total_loss = content_loss + 1e3 * torch.stack(style_losses).sum()
    optimizer.zero_grad()
    total_loss.backward()
    optimizer.step()
    print(step, total_loss.item())

# %%
grid = torch.stack([content[0], style[0], target.detach()[0]])
