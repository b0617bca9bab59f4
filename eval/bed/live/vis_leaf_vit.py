import torch
from torch.utils.data import DataLoader
from transformers import ViTConfig, ViTForImageClassification

torch.manual_seed(8)
names = ["healthy", "rust", "blight", "mildew"]
records = [{"image": torch.rand(16, 16, 3), "label": i % 4} for i in range(6)]

config = ViTConfig(
    image_size=16,
    patch_size=8,
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    num_labels=len(names),
)
model = ViTForImageClassification(config)
for name, p in model.named_parameters():
    p.requires_grad = name.startswith("classifier")


def collate_fn(examples):
    return {
        "pixel_values": torch.stack([e["image"].permute(2, 0, 1) for e in examples]),
        "labels": torch.tensor([e["label"] for e in examples]),
    }


loader = DataLoader(records, batch_size=3, collate_fn=collate_fn)
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-4)
model.train()
for batch in loader:
    loss = model(**batch).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()

model.eval()
probe = torch.nn.Linear(config.hidden_size, len(names))
probe_optimizer = torch.optim.SGD(probe.parameters(), lr=0.1)
everything = collate_fn(records)
with torch.no_grad():
    states = model.vit(everything["pixel_values"]).last_hidden_state
for _ in range(3):
    logits = probe(states[:, 0])
    probe_loss = torch.nn.functional.cross_entropy(logits, everything["labels"])
    probe_optimizer.zero_grad()
    probe_loss.backward()
    probe_optimizer.step()
