import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from transformers import BertConfig, BertModel

torch.manual_seed(21)
STANCES = ["against", "neutral", "favour"]
config = BertConfig(
    vocab_size=80,
    hidden_size=32,
    num_hidden_layers=4,
    num_attention_heads=2,
    intermediate_size=48,
    max_position_embeddings=24,
)
bert = BertModel(config)
special = {"[USER]": 80, "[HASHTAG]": 81}
bert.resize_token_embeddings(config.vocab_size + len(special), mean_resizing=False)

input_ids = torch.randint(5, 80, (20, 14))
input_ids[:, 0] = 2
input_ids[::2, 1] = special["[USER]"]
input_ids[::3, 9] = special["[HASHTAG]"]
labels = torch.randint(len(STANCES), (20,))
loader = DataLoader(TensorDataset(input_ids, labels), batch_size=5, shuffle=True)


class BertCNN(nn.Module):
    def __init__(self, bert, num_labels):
        super().__init__()
        self.bert = bert
        self.conv = nn.Conv2d(4, 10, (3, bert.config.hidden_size))
        self.classifier = nn.Linear(10 + bert.config.hidden_size, num_labels)

    def forward(self, ids):
        out = self.bert(ids, attention_mask=ids != 0, output_hidden_states=True)
        layers = torch.stack(out.hidden_states[-4:], dim=1)
        ngrams = F.relu(self.conv(layers)).squeeze(3).amax(dim=2)
        return self.classifier(torch.cat([ngrams, out.pooler_output], dim=1))


model = BertCNN(bert, len(STANCES))
for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)

for epoch in range(2):
    model.train()
    for ids, target in loader:
        optimizer.zero_grad()
        logits = model(ids)
        loss = F.cross_entropy(logits, target)
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
