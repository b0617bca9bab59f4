# %%
import torch
import torch.nn as nn
from torch.utils.data import DataLoader

torch.manual_seed(9)
ACTIONS = ["walk", "sit", "lie", "bend", "fall"]
STACK = 4
clips = [torch.rand(n, 16, 16, 3) for n in (7, 9, 6, 8, 10, 7, 9, 8, 6, 11)]
actions = [0, 1, 4, 2, 3, 0, 4, 1, 2, 3]
cameras = [1, 2, 3, 1, 2, 3, 3, 2, 1, 1]


# %%
def to_sample(i):
    frames = clips[i].permute(0, 3, 1, 2)
    grey = frames.mean(1)
    motion = grey[1:] - grey[:-1]
    return frames[len(frames) // 2], motion[:STACK], cameras[i] - 1, actions[i]


def make_stream(in_channels):
    return nn.Sequential(
        nn.Conv2d(in_channels, 6, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(4),
    )


class TwoStream(nn.Module):
    def __init__(self):
        super().__init__()
        self.spatial = make_stream(3)
        self.temporal = make_stream(STACK)
        self.camera = nn.Embedding(3, 4)
        self.fc1 = nn.Linear(2 * 96 + 4, 32)
        self.fc2 = nn.Linear(32, len(ACTIONS))

    def forward(self, rgb, motion, camera):
        a = self.spatial(rgb).view(-1, 96)
        b = self.temporal(motion).view(-1, 96)
        x = torch.relu(self.fc1(torch.cat((a, b, self.camera(camera)), 1)))
        return self.fc2(x)


# %%
def train_model(model, loaders, criterion, optimizer, num_epochs):
    for epoch in range(num_epochs):
        for phase in ["train", "val"]:
            model.train(phase == "train")
            running_loss = 0.0
            for rgb, motion, camera, labels in loaders[phase]:
                optimizer.zero_grad()
                with torch.set_grad_enabled(phase == "train"):
                    outputs = model(rgb, motion, camera)
                    loss = criterion(outputs, labels)
                    if phase == "train":
                        loss.backward()
                        optimizer.step()
                running_loss += loss.item()
            print(epoch, phase, running_loss)


# %%
samples = [to_sample(i) for i in range(len(clips))]
loaders = {"train": DataLoader(samples[:8], 4), "val": DataLoader(samples[8:], 4)}
model = TwoStream()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
train_model(model, loaders, nn.CrossEntropyLoss(), optimizer, num_epochs=2)
