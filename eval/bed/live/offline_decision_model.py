import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(5)
config = {"state_dim": 6, "n_actions": 5, "context": 8, "max_ep_len": 40, "width": 16}


def episode(length):
    rewards = torch.rand(length)
    return {
        "states": torch.randn(length, 6),
        "actions": torch.randint(5, (length,)),
        "rtg": rewards.flip(0).cumsum(0).flip(0),
        "timesteps": torch.arange(length),
    }


def window(ep):
    k = config["context"]
    part = {name: value[-k:] for name, value in ep.items()}
    gap = k - len(part["actions"])
    return {
        "states": F.pad(part["states"], (0, 0, 0, gap)),
        "actions": F.pad(part["actions"], (0, gap)),
        "rtg": F.pad(part["rtg"], (0, gap)),
        "timesteps": F.pad(part["timesteps"], (0, gap)),
        "labels": F.pad(part["actions"], (0, gap), value=-100),
    }


class DecisionTransformer(nn.Module):
    def __init__(self, state_dim, n_actions, context, max_ep_len, width):
        super().__init__()
        self.embed_t = nn.Embedding(max_ep_len, width)
        self.embed_a = nn.Embedding(n_actions, width)
        self.embed_s = nn.Linear(state_dim, width)
        self.embed_r = nn.Linear(1, width)
        self.block = nn.TransformerEncoderLayer(width, 2, 32, batch_first=True)
        self.head = nn.Linear(width, n_actions)
        self.register_buffer("mask", nn.Transformer.generate_square_subsequent_mask(3 * context))

    def forward(self, states, actions, rtg, timesteps):
        time = self.embed_t(timesteps)
        parts = self.embed_r(rtg.unsqueeze(-1)), self.embed_s(states), self.embed_a(actions)
        tokens = torch.stack([p + time for p in parts], dim=2).flatten(1, 2)
        hidden = self.block(tokens, self.mask)
        return self.head(hidden[:, 1::3])


data = [window(episode(n)) for n in (12, 5, 40, 22, 7, 31, 9, 18)]
model = DecisionTransformer(**config)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for batch in DataLoader(data, batch_size=4):
    labels = batch.pop("labels")
    logits = model(**batch)
    loss = F.cross_entropy(logits.flatten(0, 1), labels.flatten())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
