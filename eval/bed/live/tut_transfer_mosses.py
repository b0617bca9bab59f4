from collections import OrderedDict

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(2)
class_names = ["bryum", "dicranum", "hypnum", "polytrichum", "sphagnum"]


def load_backbone():
    layers = OrderedDict(
        conv1=nn.Conv2d(3, 16, 7, 2, 3, bias=False),
        bn1=nn.BatchNorm2d(16),
        relu=nn.ReLU(),
        layer1=nn.Sequential(nn.Conv2d(16, 48, 3, 2, 1), nn.BatchNorm2d(48), nn.ReLU()),
        avgpool=nn.AdaptiveAvgPool2d(1),
        flatten=nn.Flatten(),
        fc=nn.Linear(48, 1000),
    )
    return nn.Sequential(layers)


class MossPhotos(Dataset):
    def __init__(self, n):
        self.files = [torch.rand(4 if i == 5 else 3, 40, 44 + 4 * (i % 3)) for i in range(n)]

    def __len__(self):
        return len(self.files)

    def __getitem__(self, idx):
        image = self.files[idx][:3]
        image = F.interpolate(image[None], size=(32, 32))[0]
        return image, idx % len(class_names)


dataloaders = {
    "train": DataLoader(MossPhotos(16), batch_size=4, shuffle=True),
    "val": DataLoader(MossPhotos(8), batch_size=4),
}


def train_model(model, criterion, optimizer, num_epochs=2):
    for epoch in range(num_epochs):
        for phase in ["train", "val"]:
            model.train(phase == "train")
            running_loss = 0.0
            for inputs, labels in dataloaders[phase]:
                optimizer.zero_grad()
                with torch.set_grad_enabled(phase == "train"):
                    outputs = model(inputs)
                    loss = criterion(outputs, labels)
                    if phase == "train":
                        loss.backward()
                        optimizer.step()
                running_loss += loss.item() * inputs.size(0)
            print(epoch, phase, running_loss / len(dataloaders[phase].dataset))
    return model


model_conv = load_backbone()
for param in model_conv.parameters():
    param.requires_grad = False
num_ftrs = model_conv.fc.in_features
model_conv.fc = nn.Linear(num_ftrs, len(class_names))
optimizer_conv = torch.optim.SGD(model_conv.parameters(), lr=0.001, momentum=0.9)
model_conv = train_model(model_conv, nn.CrossEntropyLoss(), optimizer_conv)
