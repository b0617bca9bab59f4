import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader
from transformers import BertConfig, BertModel

torch.manual_seed(42)
abstracts = [
    "we study sparse rewards",
    "a bound on the regret of greedy agents",
    "graphs help to predict protein contacts",
    "we prove a lower bound",
    "noise schedules matter",
    "small students match large teachers on most of the tasks that we study here",
    "rewards can be learnt",
    "protein design with noise",
    "agents that ask for help",
    "on the depth of graphs",
]
words = ["[PAD]", "[CLS]", *sorted({w for text in abstracts for w in text.split()})]
vocab = {w: i for i, w in enumerate(words)}
MAX_LEN, BATCH = 10, 4
config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=16,
)


def encode(text):
    ids = [vocab[w] for w in ["[CLS]", *text.split()]][:MAX_LEN]
    ids += [0] * (MAX_LEN - len(ids))
    return torch.tensor(ids)


class SimCSE(nn.Module):
    def __init__(self):
        super().__init__()
        self.bert = BertModel(config)
        self.mlp = nn.Sequential(nn.Linear(config.hidden_size, 16), nn.Tanh())

    def forward(self, input_ids):
        out = self.bert(input_ids=input_ids, attention_mask=(input_ids != 0).long())
        return F.normalize(self.mlp(out.last_hidden_state[:, 0]), dim=-1)


model = SimCSE()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5)
loader = DataLoader([encode(text) for text in abstracts], batch_size=BATCH)
queue = torch.zeros(0, 16)
model.train()
for batch in loader:
    z1, z2 = model(batch), model(batch)
    sim = z1 @ torch.cat([z2, queue]).T / 0.05
    labels = torch.arange(sim.size(0))
    loss = F.cross_entropy(sim, labels)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    queue = torch.cat([z2.detach(), queue])[:8]

model.eval()
with torch.no_grad():
    index = torch.cat([model(rows) for rows in loader])
    print((model(encode("greedy agents")[None]) @ index.T).argmax())
