import torch
from torch import nn, optim
from torch.utils.data import DataLoader, Dataset

torch.manual_seed(1)
class_names = ["beagle", "persian", "pug", "siamese", "sphynx"]
files = [(40, 60, 3), (48, 72, 3), (64, 40, 3), (36, 36, 4), (50, 44, 3), (40, 40, 3)]


class Pets(Dataset):
    def __init__(self):
        self.photos = [torch.randint(0, 256, size, dtype=torch.uint8) for size in files]

    def __len__(self):
        return len(self.photos)

    def __getitem__(self, idx):
        image = self.photos[idx][..., :3]
        image = image.permute(2, 0, 1).float() / 255
        image = nn.functional.interpolate(image[None], size=(32, 32), mode="bilinear")[0]
        return image, idx % len(class_names)


class Backbone(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(nn.Conv2d(3, 16, 3, 2), nn.ReLU(), nn.Conv2d(16, 32, 3, 2))
        self.avgpool = nn.AdaptiveAvgPool2d((3, 3))
        self.classifier = nn.Sequential(nn.Linear(288, 64), nn.ReLU(), nn.Linear(64, 100))

    def forward(self, x):
        return self.classifier(torch.flatten(self.avgpool(self.features(x)), 1))


def train_model(model, criterion, optimizer, num_epochs=2):
    for _ in range(num_epochs):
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
                corrects += (preds == labels).sum().item()
            print(phase, corrects)


dataloaders = {x: DataLoader(Pets(), batch_size=3) for x in ["train", "val"]}
model_ft = Backbone()
for param in model_ft.parameters():
    param.requires_grad = False
model_ft.classifier = nn.Sequential(nn.Linear(288, 48), nn.ReLU(), nn.Linear(48, len(class_names)))
train_model(model_ft, nn.CrossEntropyLoss(), optim.Adam(model_ft.parameters(), lr=1e-3))
