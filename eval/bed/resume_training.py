import argparse
import os

import numpy as np
import torch
import torch.nn as nn

parser = argparse.ArgumentParser()
parser.add_argument("--hidden", type=int, default=128)
parser.add_argument("--lr", type=float, default=0.01)
parser.add_argument("--out", default="checkpoints")
args = parser.parse_args([])
torch.manual_seed(6)


class Classifier(nn.Module):
    def __init__(self, hidden=128, num_classes=10):
        super().__init__()
        self.features = nn.Sequential(nn.Linear(64, hidden), nn.ReLU(), nn.Dropout(0.2))
        self.classifier = nn.Linear(hidden, num_classes)

    def forward(self, x):
        return self.classifier(self.features(x))


def fit(net, opt, first_epoch, last_epoch):
    scheduler = torch.optim.lr_scheduler.LambdaLR(opt, lambda e: 0.9**e)
    seen = []
    for epoch in range(first_epoch, last_epoch):
        loss = nn.functional.cross_entropy(net(samples), answers)
        opt.zero_grad()
        loss.backward()
        opt.step()
        scheduler.step()
        seen.append(loss.item())
        state = {
            "epoch": epoch + 1,
            "model_state_dict": net.state_dict(),
            "optimizer_state_dict": opt.state_dict(),
            "best_loss": float(np.min(seen)),
            "args": vars(args),
        }
        torch.save(state, os.path.join(args.out, "last.pth"))


samples, answers = torch.randn(90, 64), torch.randint(0, 10, (90,))
os.makedirs(args.out, exist_ok=True)
model = Classifier(args.hidden)
fit(model, torch.optim.Adam(model.parameters(), lr=args.lr), 0, 2)

checkpoint = torch.load("checkpoints/last.pth", map_location="cpu")
resumed = Classifier(args.hidden)
resumed.load_state_dict(checkpoint["model_state_dict"])
optimizer = torch.optim.Adam(resumed.parameters(), lr=args.lr)
optimizer.load_state_dict(checkpoint["optimizer_state_dict"])
fit(resumed, optimizer, checkpoint["epoch"], 4)
torch.save(resumed.state_dict(), "final.pt")


def load_model(path):
    net = Classifier()
    net.load_state_dict(torch.load(path))
    net.eval()
    return net


print(load_model("final.pt")(samples[:5]).argmax(1))
