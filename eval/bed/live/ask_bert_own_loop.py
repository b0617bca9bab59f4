import torch
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(10)
MAX_LEN = 32
encoded = [torch.randint(5, 200, (n,)).tolist() for n in (12, 45, 20, 31, 9, 38, 17, 25)]
categories = [0, 2, 1, 3, 1, 0, 3, 2]


class Complaints(Dataset):
    def __len__(self):
        return len(encoded)

    def __getitem__(self, i):
        ids = encoded[i][:MAX_LEN]
        ids = torch.tensor(ids + [0] * (MAX_LEN - len(ids)))
        label = torch.tensor(categories[i])
        return {"input_ids": ids, "attention_mask": (ids != 0).long(), "labels": label}


config = BertConfig(
    vocab_size=200,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=32,
    num_labels=4,
)
model = BertForSequenceClassification(config)
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5)
model.train()
for batch in DataLoader(Complaints(), batch_size=4):
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
