import torch
from torch import nn, optim
from torch.utils.data import DataLoader

torch.manual_seed(1)
class_names = ["farfalle", "fusilli", "penne", "ravioli", "rigatoni"]


class SmallVGG(nn.Module):
    def __init__(self, num_classes=100):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 3, padding=1),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(8, 16, 3, padding=1),
            nn.ReLU(),
        )
        self.avgpool = nn.AdaptiveAvgPool2d((3, 3))
        self.classifier = nn.Sequential(nn.Linear(144, 64), nn.ReLU(), nn.Linear(64, num_classes))

    def forward(self, x):
        x = self.avgpool(self.features(x))
        return self.classifier(torch.flatten(x, 1))


def load_split(n):
    split = []
    for i in range(n):
        picture = torch.rand(1 if i == 7 else 3, 24, 24)
        picture = picture.expand(3, -1, -1)
        split.append(((picture - 0.45) / 0.225, i % len(class_names)))
    return split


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


dataloaders = {
    "train": DataLoader(load_split(20), batch_size=6, shuffle=True),
    "val": DataLoader(load_split(6), batch_size=6),
}
model_ft = SmallVGG()
for param in model_ft.parameters():
    param.requires_grad = False
num_ftrs = model_ft.classifier[2].in_features
model_ft.classifier[2] = nn.Linear(num_ftrs, len(class_names))
optimizer_ft = optim.Adam(model_ft.parameters(), lr=1e-3)
model_ft = train_model(model_ft, nn.CrossEntropyLoss(), optimizer_ft)
