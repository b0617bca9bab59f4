import torch
import torch.nn as nn
import torch.nn.functional as F
from transformers import CLIPConfig, CLIPModel

torch.manual_seed(1)
small = {
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
clip_model = CLIPModel(
    CLIPConfig(
        text_config=dict(small, vocab_size=40, bos_token_id=38, eos_token_id=39, pad_token_id=0),
        vision_config=dict(small, image_size=16, patch_size=8),
        projection_dim=12,
    )
).eval()
clip_model.requires_grad_(False)

wares = {"terra sigillata": [5, 17], "amphora": [22], "black gloss": [9, 30], "coarse": [11]}
prompts = [torch.tensor([38, 3, 4, *ids, 39]) for ids in wares.values()]
tokens = nn.utils.rnn.pad_sequence(prompts, batch_first=True)
shots = [(torch.rand(1 if i == 5 else 3, 16, 16), i % 4) for i in range(12)]
train_set = [(photo.expand(3, -1, -1), label) for photo, label in shots]
train_loader = torch.utils.data.DataLoader(train_set, batch_size=6)


class Adapter(nn.Module):
    def __init__(self, c_in, ratio=0.2):
        super().__init__()
        self.ratio = ratio
        self.fc = nn.Sequential(nn.Linear(c_in, c_in // 2), nn.ReLU(), nn.Linear(c_in // 2, c_in))

    def forward(self, x):
        return F.normalize(self.ratio * self.fc(x) + (1 - self.ratio) * x, dim=-1)


def encode_image(images):
    pooled = clip_model.vision_model(pixel_values=images).pooler_output
    return clip_model.visual_projection(pooled)


def encode_text(tokens):
    pooled = clip_model.text_model(input_ids=tokens).pooler_output
    return F.normalize(clip_model.text_projection(pooled), dim=-1)


adapter = Adapter(clip_model.config.projection_dim)
optimizer = torch.optim.AdamW(adapter.parameters(), lr=1e-3, eps=1e-4)
clip_weights = encode_text(tokens)

for train_idx in range(2):
    for images, target in train_loader:
        with torch.no_grad():
            image_features = encode_image(images)
        image_features = adapter(image_features)
        logits = 100.0 * image_features @ clip_weights.t()
        loss = F.cross_entropy(logits, target)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"Train Epoch: {train_idx}, Loss: {loss.item():.4f}")
