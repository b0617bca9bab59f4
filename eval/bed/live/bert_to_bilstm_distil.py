import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(10)
MAX_LEN, T = 12, 2.0
config = BertConfig(
    vocab_size=80,
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=16,
    num_labels=3,
)
teacher = BertForSequenceClassification(config).eval()
reviews = [torch.randint(1, 80, (n,)) for n in (7, 12, 20, 9, 15, 5, 11, 8)]
stars = [1, 3, 2, 3, 1, 2, 3, 1]


def encode(ids):
    ids = ids[:MAX_LEN]
    return F.pad(ids, (0, MAX_LEN - len(ids)))


class Student(nn.Module):
    def __init__(self, vocab_size, hidden=10):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, 8, padding_idx=0)
        self.lstm = nn.LSTM(8, hidden, batch_first=True, bidirectional=True)
        self.classifier = nn.Linear(2 * hidden, 3)
        self.project = nn.Linear(2 * hidden, config.hidden_size)

    def forward(self, input_ids):
        _, (h, _) = self.lstm(self.embedding(input_ids))
        pooled = torch.cat([h[0], h[1]], dim=1)
        return self.classifier(pooled), self.project(pooled)


def distillation_loss(logits, teacher_logits, labels):
    hard = F.cross_entropy(logits, labels)
    soft = F.kl_div(
        F.log_softmax(logits / T, -1), F.softmax(teacher_logits / T, -1), reduction="batchmean"
    )
    return 0.5 * hard + 0.5 * T * T * soft


data = [{"input_ids": encode(r), "label": s - 1} for r, s in zip(reviews, stars, strict=True)]
loader = DataLoader(data, batch_size=4)
with torch.no_grad():
    cached = [
        teacher(b["input_ids"], b["input_ids"].ne(0).long(), output_hidden_states=True)
        for b in loader
    ]

student = Student(config.vocab_size)
optimizer = torch.optim.AdamW(student.parameters(), lr=1e-3)
for epoch in range(2):
    for batch, out in zip(loader, cached, strict=True):
        logits, hint = student(batch["input_ids"])
        loss = distillation_loss(logits, out.logits, batch["label"])
        loss = loss + F.mse_loss(hint, out.hidden_states[-1][:, 0])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(epoch, loss.item())
