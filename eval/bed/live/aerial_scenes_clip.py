import torch
import torch.nn.functional as F
from transformers import CLIPConfig, CLIPModel

torch.manual_seed(19)
small = {
    "hidden_size": 24,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
text = {"vocab_size": 50, "max_position_embeddings": 12, "bos_token_id": 48, "eos_token_id": 49}
config = CLIPConfig(
    text_config={**small, **text},
    vision_config={**small, "image_size": 16, "patch_size": 8},
    projection_dim=16,
)
clip = CLIPModel(config)

scenes = torch.rand(10, 4, 16, 16)
images = scenes[:, :3]
land_use = torch.arange(10) % 5
captions = [[48, *torch.randint(1, 48, (3 + i % 4,)).tolist(), 49] for i in range(10)]
new_words = {"<runway>": 50, "<paddy>": 51}
captions[1][2], captions[6][1] = new_words.values()
table = torch.nn.Embedding(50 + len(new_words), 24)
clip.text_model.embeddings.token_embedding = table
tokens = torch.stack([torch.tensor(c + [0] * (10 - len(c))) for c in captions])


def embed_text(ids):
    return F.normalize(clip.text_projection(clip.text_model(ids).pooler_output), dim=-1)


def embed_images(pixels):
    pooled = clip.vision_model(pixels).pooler_output
    return F.normalize(clip.visual_projection(pooled), dim=-1)


# contrastive tuning
BATCH = 4
optimizer = torch.optim.AdamW(clip.parameters(), lr=1e-4)
for i in range(0, len(images), BATCH):
    logits = 20 * embed_images(images[i : i + BATCH]) @ embed_text(tokens[i : i + BATCH]).T
    ground_truth = torch.arange(len(logits))
    loss = (F.cross_entropy(logits, ground_truth) + F.cross_entropy(logits.T, ground_truth)) / 2
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

# an adapter against one prompt per class
with torch.no_grad():
    class_vectors = embed_text(tokens[:5])
adapter = torch.nn.Linear(config.projection_dim, config.projection_dim)
sgd = torch.optim.SGD(adapter.parameters(), lr=0.1)
for _ in range(3):
    with torch.no_grad():
        features = embed_images(images)
    adapter_loss = F.cross_entropy(20 * adapter(features) @ class_vectors.T, land_use)
    sgd.zero_grad()
    adapter_loss.backward()
    sgd.step()
print(adapter_loss.item())
