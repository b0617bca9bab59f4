# %% Star ratings from restaurant reviews
import random

import torch
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

random.seed(10)
torch.manual_seed(10)
words = ["tasty", "cold", "rude", "friendly", "pasta", "soup", "waiter", "cheap", "never", "again"]
tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
tokenizer = BertTokenizer(vocab={t: i for i, t in enumerate(tokens)})
texts = [" ".join(random.choices(words, k=random.randint(3, 12))) + " yum" for _ in range(16)]
stars = [1 + i % 5 for i in range(16)]

# %%
config = BertConfig(
    vocab_size=len(tokenizer),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    num_labels=5,
)
model = BertForSequenceClassification(config)


# %%
class ReviewDataset(torch.utils.data.Dataset):
    def __len__(self):
        return len(texts)

    def __getitem__(self, idx):
        enc = tokenizer(texts[idx], padding="max_length", truncation=True, max_length=12)
        item = {key: torch.tensor(val) for key, val in enc.items()}
        item["labels"] = torch.tensor(stars[idx] - 1)
        return item


train_loader = DataLoader(ReviewDataset(), batch_size=4, shuffle=True)
optim = torch.optim.AdamW(model.parameters(), lr=5e-5)

# %%
model.train()
for batch in train_loader:
    optim.zero_grad()
    outputs = model(**batch)
    loss = outputs.loss
    loss.backward()
    optim.step()
print(loss.item())
