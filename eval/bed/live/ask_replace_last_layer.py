import torch
from torch import nn, optim

torch.manual_seed(5)


class Backbone(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.Conv2d(8, 32, 3, 2))
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.classifier = nn.Linear(32, 10)

    def forward(self, x):
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


xrays = torch.rand(24, 1, 20, 20)
diagnosis = torch.arange(24) % 12
model = Backbone()
for param in model.parameters():
    param.requires_grad = False
num_ftrs = model.classifier.in_features
model.classifier = nn.Linear(num_ftrs, 12)
criterion = nn.CrossEntropyLoss()
optimizer = optim.SGD(model.parameters(), lr=0.01)

for phase in ["train", "val"]:
    model.train(phase == "train")
    for start in range(0, 24, 8):
        inputs = xrays[start : start + 8].repeat(1, 3, 1, 1)
        labels = diagnosis[start : start + 8]
        optimizer.zero_grad()
        with torch.set_grad_enabled(phase == "train"):
            outputs = model(inputs)
            loss = criterion(outputs, labels)
            if phase == "train":
                loss.backward()
                optimizer.step()
