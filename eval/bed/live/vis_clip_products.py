import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader
from transformers import CLIPConfig, CLIPModel

torch.manual_seed(9)
BATCH_SIZE = 4
small = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 1}
small["num_attention_heads"] = 2
text = {"vocab_size": 50, "max_position_embeddings": 12, "bos_token_id": 48, "eos_token_id": 49}
vision = {"image_size": 16, "patch_size": 8}
config = CLIPConfig(text_config=small | text, vision_config=small | vision, projection_dim=10)
model = CLIPModel(config)


def tokenize(words, length=10):
    ids = [48, *words[: length - 2], 49]
    return torch.tensor(ids + [49] * (length - len(ids)))


def embed_images(pixels):
    return model.visual_projection(model.vision_model(pixel_values=pixels).pooler_output)


def embed_texts(ids):
    return model.text_projection(model.text_model(input_ids=ids).pooler_output)


titles = [torch.randint(0, 48, (n,)).tolist() for n in (3, 6, 4, 14, 5, 7)]
catalogue = [(torch.rand(3, 16, 16), tokenize(title)) for title in titles]
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)

for pixels, ids in DataLoader(catalogue, batch_size=BATCH_SIZE):
    image_features = F.normalize(embed_images(pixels), dim=-1)
    text_features = F.normalize(embed_texts(ids), dim=-1)
    logits = 20 * image_features @ text_features.T
    ground_truth = torch.arange(len(pixels))
    loss = (F.cross_entropy(logits, ground_truth) + F.cross_entropy(logits.T, ground_truth)) / 2
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

prompts = torch.stack([tokenize([7, 9, c]) for c in (20, 21, 22)])
with torch.no_grad():
    class_weights = embed_texts(prompts)
for pixels, _ in DataLoader(catalogue, batch_size=2):
    scores = embed_images(pixels) @ class_weights.T
    loss = F.cross_entropy(scores, torch.randint(0, 3, (len(pixels),)))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
