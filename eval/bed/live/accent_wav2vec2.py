import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import Wav2Vec2Config, Wav2Vec2FeatureExtractor, Wav2Vec2Model

rng = np.random.default_rng(1)
torch.manual_seed(1)
accents = ["irish", "scottish", "welsh"]
recordings = [
    {"array": rng.normal(size=500 + 30 * i), "accent": accents[i % 3], "age": 18 + 6 * i}
    for i in range(8)
]
extractor = Wav2Vec2FeatureExtractor()
config = Wav2Vec2Config(
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=24,
    conv_dim=(8, 8),
    conv_kernel=(10, 4),
    conv_stride=(5, 4),
    num_conv_pos_embeddings=4,
    num_conv_pos_embedding_groups=2,
    apply_spec_augment=False,
)


def prepare(item):
    audio = extractor(
        item["array"], sampling_rate=16000, padding="max_length", max_length=600, truncation=True
    )
    values = torch.tensor(audio.input_values[0], dtype=torch.float32)
    return values, item["age"] // 10, accents.index(item["accent"])


class AccentClassifier(nn.Module):
    def __init__(self, num_labels):
        super().__init__()
        self.wav2vec2 = Wav2Vec2Model(config)
        self.decade = nn.Embedding(10, 4)
        self.head = nn.Linear(config.hidden_size + 4, num_labels)

    def forward(self, values, age):
        states = self.wav2vec2(values).last_hidden_state
        return self.head(torch.cat([states.mean(dim=1), self.decade(age)], dim=-1))


model = AccentClassifier(num_labels=len(accents))
model.wav2vec2.requires_grad_(False)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
loader = DataLoader([prepare(item) for item in recordings], batch_size=4)
model.train()
for values, age, labels in loader:
    logits = model(values, age)
    loss = nn.functional.cross_entropy(logits, labels)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())
