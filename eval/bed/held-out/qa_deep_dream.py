import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

np.random.seed(4)
torch.manual_seed(4)


class SmallVGG(nn.Module):
    def __init__(self, num_classes=10):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(8, 16, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
        )
        self.classifier = nn.Linear(16 * 6 * 6, num_classes)

    def forward(self, x):
        return self.classifier(self.features(x).flatten(1))


model = SmallVGG().eval()
for p in model.parameters():
    p.requires_grad = False

activations = {}


def save_output(module, inputs, output):
    activations["layer"] = output


model.features[3].register_forward_hook(save_output)


def preprocess(array):
    tensor = torch.from_numpy(array[:, :, :3]).float() / 255
    return tensor.permute(2, 0, 1).unsqueeze(0).contiguous()


def dream(picture, target_class, steps=5, lr=0.05):
    img = preprocess(picture)
    img.requires_grad_(True)
    optimizer = torch.optim.Adam([img], lr=lr)
    target = torch.tensor([target_class])
    for step in range(steps):
        optimizer.zero_grad()
        scores = model(img)
        class_loss = F.cross_entropy(scores, target)
        layer_loss = -activations["layer"].pow(2).mean()
        smooth = (img[..., 1:] - img[..., :-1]).pow(2).mean()
        loss = class_loss + layer_loss + 0.1 * smooth
        loss.backward()
        optimizer.step()
        print(step, loss.item())
    return img.detach().clamp(0, 1)


sky = np.random.randint(0, 256, (24, 24, 4), dtype=np.uint8)
result = dream(sky, target_class=7)
print(result.shape)
