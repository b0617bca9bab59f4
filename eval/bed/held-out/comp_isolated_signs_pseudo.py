import copy

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader


class CFG:
    max_len = 12
    n_landmarks = 7
    dim = 16
    num_classes = 6
    batch_size = 5
    n_folds = 3
    train_folds = (0, 1)


torch.manual_seed(99)
clips = [torch.randn(8 + i * 5 % 11, CFG.n_landmarks, 3) for i in range(18)]
signs = [i // 3 for i in range(18)]
unlabelled = [torch.randn(n, CFG.n_landmarks, 3) for n in (9, 15, 12)]


def preprocess(xyz):
    x = xyz[: CFG.max_len, :, :2].flatten(1)
    return F.pad(x, (0, 0, 0, CFG.max_len - len(x)))


class SignModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Linear(CFG.n_landmarks * 2, CFG.dim)
        self.pos = nn.Embedding(12, CFG.dim)
        self.conv = nn.Conv1d(CFG.dim, 24, 3, padding=1)
        self.top = nn.Linear(24, CFG.num_classes)

    def forward(self, x):
        x = self.stem(x) + self.pos(torch.arange(x.size(1)))
        x = F.gelu(self.conv(x.permute(0, 2, 1)))
        return self.top(x.mean(-1))


def run_fold(fold):
    rows = [i for i in range(len(clips)) if i % CFG.n_folds != fold]
    loader = DataLoader([(preprocess(clips[i]), signs[i]) for i in rows], CFG.batch_size)
    model = SignModel()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
    for x, y in loader:
        lam, perm = 0.7, torch.randperm(len(x))
        out = model(lam * x + (1 - lam) * x[perm])
        loss = lam * F.cross_entropy(out, y) + (1 - lam) * F.cross_entropy(out, y[perm])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return model.eval()


teachers = [run_fold(fold) for fold in CFG.train_folds]
x_test = torch.stack([preprocess(clip) for clip in unlabelled])
with torch.no_grad():
    soft = torch.stack([m(x_test).softmax(1) for m in teachers]).mean(0)

student = copy.deepcopy(teachers[0]).train()
student_optimizer = torch.optim.AdamW(student.parameters(), 1e-4)
for _ in range(3):
    log_probs = student(x_test).log_softmax(1)
    pseudo_loss = F.kl_div(log_probs, soft, reduction="batchmean")
    student_optimizer.zero_grad()
    pseudo_loss.backward()
    student_optimizer.step()
print(pseudo_loss.item())
