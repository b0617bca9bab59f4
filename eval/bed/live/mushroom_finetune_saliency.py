import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(14)
class_names = ["agaricus", "amanita", "boletus", "cortinarius", "lactarius", "russula"]
photos = [(torch.rand(1 if i == 7 else 3, 20, 20), i % 6) for i in range(18)]


class Backbone(nn.Module):
    def __init__(self, num_classes=4):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 12, 3, stride=2),
            nn.ReLU(),
            nn.Conv2d(12, 24, 3),
            nn.ReLU(),
        )
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.fc = nn.Linear(24, num_classes)

    def forward(self, x):
        return self.fc(torch.flatten(self.avgpool(self.features(x)), 1))


def to_rgb(img):
    return img.expand(3, -1, -1)


train_loader = DataLoader([(to_rgb(img), y) for img, y in photos], batch_size=6)

model = Backbone()
for param in model.parameters():
    param.requires_grad = False
num_ftrs = model.fc.in_features
model.fc = nn.Linear(num_ftrs, len(class_names))

criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
for inputs, labels in train_loader:
    optimizer.zero_grad()
    loss = criterion(model(inputs), labels)
    loss.backward()
    optimizer.step()


def saliency(image, top=2):
    image = image.unsqueeze(0).clone().requires_grad_()
    scores = model(image)[0]
    maps = []
    for index in scores.topk(top).indices:
        image.grad = None
        scores[index].backward(retain_graph=True)
        maps.append(image.grad.abs().amax(1)[0])
    return maps


model.eval()
print(saliency(to_rgb(photos[7][0]))[0].shape)
