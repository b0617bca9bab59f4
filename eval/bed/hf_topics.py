import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import (
    DistilBertConfig,
    DistilBertForSequenceClassification,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

torch.manual_seed(0)
TAGS = ["billing", "login", "shipping", "refund", "other"]
MAX_LEN = 20
tickets = [
    "i was charged twice and want my money back",
    "cannot sign in",
    "parcel never came so please refund the order today",
    "where is my invoice",
] * 7
tags = [[1, 0, 0, 1, 0], [0, 1, 0, 0, 0], [0, 0, 1, 1, 0], [1, 0, 0, 0, 0]] * 7

raw = Tokenizer(models.WordLevel(unk_token="[UNK]"))
raw.pre_tokenizer = pre_tokenizers.Whitespace()
raw.train_from_iterator(tickets, trainers.WordLevelTrainer(special_tokens=["[PAD]", "[UNK]"]))
tok = PreTrainedTokenizerFast(tokenizer_object=raw, pad_token="[PAD]", unk_token="[UNK]")


class TicketDataset(torch.utils.data.Dataset):
    def __init__(self, texts, targets):
        self.texts = texts
        self.targets = targets

    def __len__(self):
        return len(self.texts)

    def __getitem__(self, idx):
        enc = tok(self.texts[idx], padding="max_length", max_length=MAX_LEN, return_tensors="pt")
        item = {key: val.squeeze(0) for key, val in enc.items()}
        item["labels"] = torch.tensor(self.targets[idx], dtype=torch.float)
        return item


def score(p):
    probs = torch.sigmoid(torch.from_numpy(p.predictions)).numpy()
    hits = (probs > 0.5) == p.label_ids
    return {"hamming": float(hits.mean()), "exact": float(np.all(hits, axis=1).mean())}


cfg = DistilBertConfig(vocab_size=len(tok), dim=32, n_layers=1, n_heads=2, hidden_dim=64)
cfg.num_labels = len(TAGS)
cfg.problem_type = "multi_label_classification"
net = DistilBertForSequenceClassification(cfg)
args = TrainingArguments(
    "ticket-tagger",
    num_train_epochs=1,
    eval_strategy="epoch",
    save_strategy="epoch",
    metric_for_best_model="hamming",
    report_to="none",
)
train_ds = TicketDataset(tickets[:20], tags[:20])
val_ds = TicketDataset(tickets[20:], tags[20:])
trainer = Trainer(net, args, train_dataset=train_ds, eval_dataset=val_ds, compute_metrics=score)
trainer.train()

net.eval()
with torch.no_grad():
    logits = net(**tok("cannot sign in", return_tensors="pt")).logits[0]
print([tag for tag, z in zip(TAGS, logits, strict=True) if z > 0])
