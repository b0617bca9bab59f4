# %% Food photos with transfer learning
import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(4)
folders = ["pizza", "ramen", "steak", "sushi"]
class_names = sorted(folders)
raw = [(torch.rand(3, 40, 40 + 10 * (i % 3)), folders[i % 4]) for i in range(20)]


def transform(img):
    img = F.interpolate(img[None], size=(24, 24), mode="bilinear")[0]
    return (img - 0.45) / 0.22


train_data = [(transform(img), class_names.index(name)) for img, name in raw]
train_dataloader = DataLoader(train_data, batch_size=8, shuffle=True)


# %%
class Backbone(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 16, 3, stride=2), nn.ReLU(), nn.Conv2d(16, 40, 3), nn.ReLU()
        )
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.classifier = nn.Sequential(nn.Dropout(0.2), nn.Linear(40, 1000))

    def forward(self, x):
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


model = Backbone()
for param in model.parameters():
    param.requires_grad = False
model.classifier = nn.Sequential(nn.Dropout(0.2), nn.Linear(40, len(class_names)))

# %%
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.001)
for epoch in range(2):
    model.train()
    train_loss = 0
    for X, y in train_dataloader:
        y_pred = model(X)
        loss = loss_fn(y_pred, y)
        train_loss += loss.item()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"Epoch: {epoch} | train_loss: {train_loss / len(train_dataloader):.4f}")

# %% A picture of my own dinner
screenshot = torch.randint(0, 256, (4, 60, 45), dtype=torch.uint8)
custom_image = transform(screenshot[:3] / 255)
model.eval()
with torch.inference_mode():
    probs = model(custom_image.unsqueeze(0)).softmax(dim=1)
print(class_names[probs.argmax()])
