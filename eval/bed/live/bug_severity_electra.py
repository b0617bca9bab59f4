import torch
from torch.utils.data import DataLoader, Dataset
from transformers import ElectraConfig, ElectraForSequenceClassification

torch.manual_seed(7)
reports = [
    ("app crashes when saving a file", 3),
    ("typo in the menu", 0),
    ("slow start after the update on old phones", 1),
    ("login fails", 2),
    ("all data lost after sync " * 5, 3),
    ("icon is blurry", 0),
]
vocab = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2}
for report, _ in reports:
    for word in report.split():
        vocab.setdefault(word, len(vocab))
MAX_LEN = 12


def encode(text):
    tokens = text.split()[: MAX_LEN - 2]
    ids = [vocab[t] for t in ["[CLS]", *tokens, "[SEP]"]]
    ids += [0] * (MAX_LEN - len(ids))
    return torch.tensor(ids)


class BugDataset(Dataset):
    def __len__(self):
        return len(reports)

    def __getitem__(self, i):
        text, severity = reports[i]
        ids = encode(text)
        label = torch.tensor(severity)
        return {"input_ids": ids, "attention_mask": (ids != 0).long(), "labels": label}


config = ElectraConfig(
    vocab_size=len(vocab),
    embedding_size=16,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    num_labels=4,
)
model = ElectraForSequenceClassification(config)
for param in model.electra.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=5e-4)

model.train()
for batch in DataLoader(BugDataset(), batch_size=3):
    outputs = model(**batch)
    outputs.loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(outputs.loss.item())
