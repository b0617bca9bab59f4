import torch
from torch.utils.data import DataLoader
from transformers import ResNetConfig, ResNetForImageClassification

torch.manual_seed(8)
varieties = ["arborio", "basmati", "ipsala", "jasmine", "karacadag"]
label2id = {name: i for i, name in enumerate(varieties)}
rows = [{"image": torch.rand(3, 36 + i, 40), "variety": varieties[i % 5]} for i in range(10)]


def preprocess(row):
    pixels = torch.nn.functional.interpolate(row["image"][None], size=(32, 32))
    return {"pixel_values": (pixels[0] - 0.45) / 0.22, "label": label2id[row["variety"]]}


def collate_fn(examples):
    return {
        "pixel_values": torch.stack([example["pixel_values"] for example in examples]),
        "labels": torch.tensor([example["label"] for example in examples]),
    }


train_ds = [preprocess(row) for row in rows]
train_dl = DataLoader(train_ds, batch_size=5, shuffle=True, collate_fn=collate_fn)

config = ResNetConfig(
    embedding_size=8,
    hidden_sizes=[8, 16],
    depths=[1, 1],
    layer_type="basic",
    num_labels=len(varieties),
)
model = ResNetForImageClassification(config)
for name, p in model.named_parameters():
    p.requires_grad = name.startswith("classifier")

optimizer = torch.optim.AdamW(model.parameters(), lr=5e-4)
model.train()
for epoch in range(2):
    for batch in train_dl:
        outputs = model(**batch)
        outputs.loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    print(f"epoch {epoch}: {outputs.loss.item():.3f}")
