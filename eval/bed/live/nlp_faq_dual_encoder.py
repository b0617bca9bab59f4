import torch
import torch.nn.functional as F
from torch import nn
from transformers import BertConfig, BertModel

torch.manual_seed(30)
BATCH, DIM, TEMPERATURE = 6, 12, 0.05
questions = torch.randint(4, 100, (16, 9))
answers = torch.randint(4, 100, (16, 15))
config = BertConfig(
    vocab_size=100,
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=40,
    max_position_embeddings=32,
)


class SentenceEncoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.bert = BertModel(config, add_pooling_layer=False)
        self.project = nn.Linear(config.hidden_size, DIM)

    def forward(self, ids, segment=0):
        states = self.bert(ids, token_type_ids=torch.full_like(ids, segment))[0]
        pooled = states.mean(dim=1)
        return F.normalize(self.project(pooled), dim=-1)

    @torch.no_grad()
    def encode(self, ids, segment=0):
        return self(ids, segment)


encoder = SentenceEncoder()
optimizer = torch.optim.AdamW(encoder.parameters(), lr=1e-3)
bank = torch.zeros(0, DIM)

for start in range(0, len(questions), BATCH):
    q = encoder(questions[start : start + BATCH])
    a = encoder(answers[start : start + BATCH], segment=1)
    candidates = torch.cat([a, bank])
    scores = q @ candidates.T / TEMPERATURE
    targets = torch.arange(len(q))
    loss = F.cross_entropy(scores, targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    bank = torch.cat([a.detach(), bank])[:12]
    print(start, loss.item())

encoder.eval()
chunks = [encoder.encode(part, segment=1) for part in answers.split(BATCH)]
index = torch.cat(chunks)
query = encoder.encode(questions[:1])
print(torch.mm(query, index.T).topk(3).indices)
