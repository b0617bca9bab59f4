import torch
from torch.utils.data import DataLoader, Dataset
from transformers import VideoMAEConfig, VideoMAEForVideoClassification

torch.manual_seed(14)
classes = ["back", "forward", "inward", "reverse", "twist"]
label2id = {name: i for i, name in enumerate(classes)}
NUM_FRAMES = 4


class Dives(Dataset):
    def __init__(self, lengths):
        self.videos = [torch.rand(n, 3, 16, 16) for n in lengths]

    def __len__(self):
        return len(self.videos)

    def __getitem__(self, i):
        video = self.videos[i]
        picks = torch.linspace(0, len(video) - 1, NUM_FRAMES).long()
        return {"pixel_values": video[picks], "labels": label2id[classes[i % 5]]}


config = VideoMAEConfig(
    image_size=16,
    patch_size=8,
    num_frames=NUM_FRAMES,
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    num_labels=len(classes),
)
model = VideoMAEForVideoClassification(config)
for name, parameter in model.named_parameters():
    parameter.requires_grad = name.startswith("classifier")

optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
loader = DataLoader(Dives([12, 20, 9, 16, 3, 14]), batch_size=3)
model.train()
for batch in loader:
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()

model.eval()
with torch.no_grad():
    for batch in loader:
        clips = batch["pixel_values"]
        views = torch.cat([clips, clips.flip(-1)])
        logits = model(pixel_values=views).logits
        logits = logits.view(2, len(clips), -1).mean(0)
        print(torch.nn.functional.cross_entropy(logits, batch["labels"]).item())
