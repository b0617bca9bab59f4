# %%
import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset
from transformers import BertConfig, BertModel

torch.manual_seed(21)
HIDDEN, FILTERS, WIDTHS = 24, 6, (2, 3, 4)

# %%
input_ids = torch.randint(5, 120, (20, 14))
input_ids[:, 0] = 2
input_ids[::2, 10:] = 0
masks = (input_ids != 0).long()
tone = torch.arange(20) % 3
loader = DataLoader(TensorDataset(input_ids, masks, tone), batch_size=8, shuffle=True)

config = BertConfig(
    vocab_size=120,
    hidden_size=HIDDEN,
    num_hidden_layers=4,
    num_attention_heads=2,
    intermediate_size=32,
    output_hidden_states=True,
)


# %%
class BertCNN(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.bert = BertModel(config)
        self.convs = nn.ModuleList(nn.Conv2d(4, FILTERS, (w, HIDDEN)) for w in WIDTHS)
        self.dropout = nn.Dropout(0.1)
        self.fc = nn.Linear(len(WIDTHS) * FILTERS, n_classes)

    def forward(self, ids, mask):
        layers = self.bert(ids, attention_mask=mask).hidden_states
        x = torch.stack(layers[-4:], dim=1)
        maps = [F.relu(conv(x)).squeeze(3) for conv in self.convs]
        pooled = [m.max(dim=2).values for m in maps]
        x = torch.cat(pooled, dim=1)
        return self.fc(self.dropout(x))


model = BertCNN(n_classes=3)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
criterion = nn.CrossEntropyLoss()

# %%
model.train()
for ids, mask, y in loader:
    optimizer.zero_grad()
    logits = model(ids, mask)
    loss = criterion(logits, y)
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    print(round(loss.item(), 3))
