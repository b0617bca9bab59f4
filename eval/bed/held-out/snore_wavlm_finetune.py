import numpy as np
import torch
from torch.utils.data import DataLoader
from transformers import WavLMConfig, WavLMForSequenceClassification

torch.manual_seed(9)
np.random.seed(9)
sites = ["velum", "oropharynx", "tongue", "epiglottis"]
label2id = {name: i for i, name in enumerate(sites)}
clips = [
    {"audio": np.random.randn(500 + 40 * i).astype("float32"), "site": sites[i % 4]}
    for i in range(12)
]


def prepare(example):
    audio = torch.from_numpy(example["audio"])
    audio = (audio - audio.mean()) / (audio.std() + 1e-7)
    return {"input_values": audio, "labels": label2id[example["site"]]}


def collate(features):
    waves = [f["input_values"] for f in features]
    return {
        "input_values": torch.nn.utils.rnn.pad_sequence(waves, batch_first=True),
        "labels": torch.tensor([f["labels"] for f in features]),
    }


config = WavLMConfig(
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    conv_dim=(8, 8),
    conv_kernel=(10, 4),
    conv_stride=(5, 4),
    num_conv_pos_embeddings=8,
    num_conv_pos_embedding_groups=2,
    classifier_proj_size=12,
    mask_time_prob=0.0,
    num_labels=len(sites),
)
model = WavLMForSequenceClassification(config)
model.freeze_feature_encoder()

loader = DataLoader([prepare(c) for c in clips], batch_size=6, collate_fn=collate)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)

model.train()
for batch in loader:
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(outputs.loss.item())
