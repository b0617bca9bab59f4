from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


@dataclass
class DistillConfig:
    n_products: int = 6
    teacher_width: int = 16
    student_width: int = 8
    temperature: float = 3.0
    batch_size: int = 5


class ProduceNet(nn.Module):
    def __init__(self, width, n_classes):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, width // 2, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(width // 2, width, 3, stride=2, padding=1),
            nn.ReLU(),
        )
        self.pool = nn.AdaptiveAvgPool2d(1)
        self.fc = nn.Linear(width, n_classes)

    def forward(self, x):
        maps = self.features(x)
        return self.fc(self.pool(maps).flatten(1)), maps


def augment(images, labels):
    return torch.cat([images, images.flip(-1)]), labels.repeat(2)


class Distiller:
    def __init__(self, cfg):
        self.cfg = cfg
        self.teacher = ProduceNet(cfg.teacher_width, cfg.n_products).eval()
        self.student = ProduceNet(cfg.student_width, cfg.n_products)
        self.adapter = nn.Conv2d(cfg.student_width, cfg.teacher_width, 1)
        self.optimizer = torch.optim.Adam([*self.student.parameters(), *self.adapter.parameters()])

    def cache_targets(self, images):
        with torch.no_grad():
            return self.teacher(images)

    def fit(self, images, labels):
        images, labels = augment(images, labels)
        data = TensorDataset(images, labels, *self.cache_targets(images))
        t = self.cfg.temperature
        for x, y, soft, hints in DataLoader(data, self.cfg.batch_size):
            logits, maps = self.student(x)
            hard = F.cross_entropy(logits, y)
            kd = F.cross_entropy(logits / t, (soft / t).softmax(1))
            loss = hard + kd + F.mse_loss(self.adapter(maps), hints)
            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()

    def explain(self, frame):
        x = frame.permute(2, 0, 1).unsqueeze(0).requires_grad_()
        logits, _ = self.student(x)
        logits.max().backward()
        return x.grad.abs().amax(1)

    @torch.no_grad()
    def classify(self, crops):
        resized = [F.interpolate(crop[None], size=(16, 16))[0] for crop in crops]
        return self.student(torch.stack(resized))[0].argmax(1)


torch.manual_seed(11)
distiller = Distiller(DistillConfig())
distiller.fit(torch.rand(12, 3, 16, 16), torch.arange(12) % 6)
print(distiller.explain(torch.rand(16, 16, 3)).shape)
print(distiller.classify([torch.rand(3, 14, 20), torch.rand(3, 22, 17)]))
