from collections import OrderedDict

import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(3)


class SmallResNet(nn.Module):
    def __init__(self, num_classes=1000):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 16, 7, stride=2, padding=3, bias=False)
        self.bn1 = nn.BatchNorm2d(16)
        self.layer1 = nn.Sequential(nn.Conv2d(16, 64, 3, 2, 1), nn.BatchNorm2d(64), nn.ReLU())
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.fc = nn.Linear(64, num_classes)

    def forward(self, x):
        x = self.layer1(self.bn1(self.conv1(x)).relu())
        return self.fc(torch.flatten(self.avgpool(x), 1))


folders = {"train": ["admiral", "monarch", "morpho", "peacock", "swallowtail"]}
folders["val"] = list(folders["train"])
image_datasets = {
    split: [(torch.rand(3, 40, 40), i) for i in range(len(found)) for _ in range(3)]
    for split, found in folders.items()
}
dataloaders = {x: DataLoader(image_datasets[x], batch_size=4, shuffle=True) for x in folders}
class_names = folders["train"]

model = SmallResNet()
for param in model.parameters():
    param.requires_grad = False

num_ftrs = model.fc.in_features
head = OrderedDict(
    fc1=nn.Linear(num_ftrs, 32),
    relu=nn.ReLU(),
    fc2=nn.Linear(32, len(class_names)),
)
model.fc = nn.Sequential(head)


def train_model(model, criterion, optimizer, num_epochs=2):
    for epoch in range(num_epochs):
        for phase in ["train", "val"]:
            model.train(phase == "train")
            corrects = 0
            for inputs, labels in dataloaders[phase]:
                optimizer.zero_grad()
                with torch.set_grad_enabled(phase == "train"):
                    outputs = model(inputs)
                    _, preds = torch.max(outputs, 1)
                    loss = criterion(outputs, labels)
                    if phase == "train":
                        loss.backward()
                        optimizer.step()
                corrects += torch.sum(preds == labels).item()
            print(epoch, phase, corrects / len(image_datasets[phase]))
    return model


model = train_model(model, nn.CrossEntropyLoss(), torch.optim.Adam(model.parameters()))
model.eval()
photo = torch.rand(40, 40, 4)
photo = photo[:, :, :3].permute(2, 0, 1)
print(class_names[model(photo.unsqueeze(0)).argmax().item()])
