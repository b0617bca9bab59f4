import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import HubertConfig, HubertModel

torch.manual_seed(6)
names = [f"03-01-{1 + i % 8:02d}-{1 + i % 4:02d}.wav" for i in range(8)]
waves = [torch.randn(400 + 30 * i) for i in range(8)]
emotions = torch.tensor([int(n.split("-")[2]) - 1 for n in names])
actors = torch.tensor([int(n[-6:-4]) - 1 for n in names])

config = HubertConfig(
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    conv_dim=(12, 12),
    conv_stride=(5, 4),
    conv_kernel=(10, 4),
    num_conv_pos_embeddings=8,
    num_conv_pos_embedding_groups=2,
    mask_time_prob=0.0,
    layerdrop=0.0,
)
hubert = HubertModel(config).eval()


class EmotionHead(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.actor = nn.Embedding(4, 16)
        self.dense = nn.Linear(2 * width, 16)
        self.out = nn.Linear(16, 8)

    def forward(self, frames, actor):
        pooled = torch.cat([frames.mean(1), frames.std(1)], dim=-1)
        return self.out(torch.tanh(self.dense(pooled) + self.actor(actor)))


audio = pad_sequence(waves, batch_first=True)
with torch.no_grad():
    features = hubert(audio).last_hidden_state

head = EmotionHead(config.hidden_size)
optimizer = torch.optim.Adam(head.parameters(), lr=1e-3)
for epoch in range(3):
    for batch in torch.arange(8).split(4):
        logits = head(features[batch], actors[batch])
        loss = nn.functional.cross_entropy(logits, emotions[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
