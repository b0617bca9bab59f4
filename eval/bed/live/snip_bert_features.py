import torch
import torch.nn as nn
from transformers import BertConfig, BertModel

torch.manual_seed(24)
config = BertConfig(
    vocab_size=80, hidden_size=24, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32
)
bert = BertModel(config).eval()
sentences = [torch.randint(5, 80, (1, n)) for n in (6, 9, 4, 7)]
labels = torch.tensor([0, 1, 2, 1])

vectors = []
for ids in sentences:
    with torch.no_grad():
        hidden = bert(ids).last_hidden_state[0]
    vectors.append(hidden.mean(dim=0))
features = torch.stack(vectors)

clf = nn.Linear(config.hidden_size, 3)
optimizer = torch.optim.Adam(clf.parameters())
for _ in range(3):
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(clf(features), labels)
    loss.backward()
    optimizer.step()
