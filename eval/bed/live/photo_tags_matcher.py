import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader

torch.manual_seed(19)
tag_lists = ["sea sand", "dog grass ball", "snow", "city night", "dog sea", "cat sofa lamp"] * 2
photos = [torch.rand(4 if i % 5 == 2 else 3, 16, 16) for i in range(len(tag_lists))]
tags = sorted({t for line in tag_lists for t in line.split()})
tag2id = {t: i for i, t in enumerate(tags, start=1)}
dataset = [
    (photo[:3], torch.tensor([tag2id[t] for t in line.split()]))
    for photo, line in zip(photos, tag_lists, strict=True)
]


def collate(batch):
    imgs, ids = zip(*batch, strict=True)
    return torch.stack(imgs), nn.utils.rnn.pad_sequence(ids, batch_first=True)


class Matcher(nn.Module):
    def __init__(self, n_tags, dim=14):
        super().__init__()
        self.backbone = nn.Sequential(
            nn.Conv2d(3, 10, 3),
            nn.ReLU(),
            nn.Conv2d(10, 20, 3),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
        )
        self.img_proj = nn.Linear(20, dim)
        self.tag_emb = nn.Embedding(n_tags + 1, dim, padding_idx=0)
        self.logit_scale = nn.Parameter(torch.tensor(2.0))

    def encode_image(self, imgs):
        return F.normalize(self.img_proj(self.backbone(imgs)), dim=-1)

    def encode_tags(self, ids):
        return F.normalize(self.tag_emb(ids).sum(1), dim=-1)

    def forward(self, imgs, ids):
        scale = self.logit_scale.exp()
        return scale * self.encode_image(imgs) @ self.encode_tags(ids).T


BATCH_SIZE = 5
model = Matcher(len(tags))
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
loader = DataLoader(dataset, batch_size=BATCH_SIZE, collate_fn=collate)
for epoch in range(2):
    for images, tag_ids in loader:
        logits = model(images, tag_ids)
        ground_truth = torch.arange(len(images))
        loss = (F.cross_entropy(logits, ground_truth) + F.cross_entropy(logits.T, ground_truth)) / 2
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"[{epoch}] {loss.item():.3f}")

with torch.no_grad():
    upload = photos[2][:3].unsqueeze(0)
    wanted = torch.tensor([[tag2id["snow"]]])
    print(model(upload, wanted).item())
