import os

import numpy as np
import torch
from PIL import Image
from torch import nn, optim
from torchvision import datasets, models, transforms

torch.manual_seed(0)
rng = np.random.default_rng(0)
for flower in ["daisy", "rose", "tulip"]:
    os.makedirs(f"flowers/train/{flower}", exist_ok=True)
    for k in range(2):
        photo = rng.integers(0, 255, (70 + 20 * k, 80, 3), dtype=np.uint8)
        Image.fromarray(photo).save(f"flowers/train/{flower}/{k}.jpg")
Image.fromarray(rng.integers(0, 255, (90, 90, 4), dtype=np.uint8)).save("upload.png")

preprocess = transforms.Compose(
    [
        transforms.Resize((64, 64)),
        transforms.ToTensor(),
        transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ]
)
train_set = datasets.ImageFolder("flowers/train", transform=preprocess)
dataloader = torch.utils.data.DataLoader(train_set, batch_size=6, shuffle=True)
class_names = train_set.classes

model_ft = models.resnet18(weights=None)
for param in model_ft.parameters():
    param.requires_grad = False
num_ftrs = model_ft.fc.in_features
model_ft.fc = nn.Sequential(
    nn.Linear(num_ftrs, 128), nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, len(class_names))
)


def train_model(model, loss_fn, opt, num_epochs=1):
    for _ in range(num_epochs):
        model.train()
        for inputs, labels in dataloader:
            opt.zero_grad()
            with torch.set_grad_enabled(True):
                logits = model(inputs)
                preds = logits.argmax(dim=1)
                loss = loss_fn(logits, labels)
                loss.backward()
                opt.step()
            print(f"loss {loss.item():.4f} acc {(preds == labels).float().mean():.4f}")
    return model


def predict_image(path, model):
    model.eval()
    img = Image.open(path).convert("RGB")
    batch = preprocess(img).unsqueeze(0)
    with torch.no_grad():
        probs = torch.softmax(model(batch), dim=1)
    top_p, top_class = probs.topk(2)
    return class_names[top_class[0, 0].item()], top_p[0, 0].item()


optimizer_ft = optim.Adam(model_ft.parameters(), lr=1e-3)
model_ft = train_model(model_ft, nn.CrossEntropyLoss(), optimizer_ft)
print(predict_image("upload.png", model_ft))
