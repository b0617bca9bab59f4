import torch
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(4)
MAX_LEN = 16
queries = [
    ("where is my card", "card"),
    ("i want to send money to my sister", "transfer"),
    ("what is my balance", "balance"),
    ("my card was lost on the bus " * 4, "card"),
    ("send money abroad", "transfer"),
    ("i want a loan for a car", "loan"),
]
pieces = ["[PAD]", "[CLS]", "[SEP]", *sorted({w for text, _ in queries for w in text.split()})]
intents = sorted({intent for _, intent in queries})
config = BertConfig(
    vocab_size=len(pieces),
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=MAX_LEN,
    num_labels=len(intents),
)
model = BertForSequenceClassification(config)


class IntentDataset(Dataset):
    def __len__(self):
        return len(queries)

    def __getitem__(self, i):
        text, intent = queries[i]
        ids = [pieces.index(w) for w in text.split()]
        ids = [1, *ids[: MAX_LEN - 2], 2]
        ids = torch.tensor(ids + [0] * (MAX_LEN - len(ids)))
        return {
            "input_ids": ids,
            "attention_mask": (ids != 0).long(),
            "token_type_ids": torch.zeros_like(ids),
            "labels": torch.tensor(intents.index(intent)),
        }


for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
model.train()
for batch in DataLoader(IntentDataset(), batch_size=3):
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
