import random

import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader
from transformers import BertConfig, BertForSequenceClassification

random.seed(3)
torch.manual_seed(3)
VOCAB, MAX_LEN, T = 120, 14, 2.0
LABELS = ["entailment", "neutral", "contradiction"]


def encode(i):
    ids = [1] + [random.randrange(3, VOCAB) for _ in range(random.randint(6, 20))]
    ids = ids[:MAX_LEN]
    ids = ids + [0] * (MAX_LEN - len(ids))
    return {"input_ids": torch.tensor(ids), "label": i % len(LABELS)}


def build(hidden, layers, **kwargs):
    config = BertConfig(
        hidden_size=hidden,
        num_hidden_layers=layers,
        num_attention_heads=2,
        intermediate_size=2 * hidden,
        output_hidden_states=True,
        **kwargs,
    )
    return BertForSequenceClassification(config)


teacher = build(32, 2, vocab_size=VOCAB, num_labels=3).eval()
student = build(16, 1, vocab_size=VOCAB, num_labels=3)
fit_dense = torch.nn.Linear(16, 32)
optimizer = torch.optim.AdamW([*student.parameters(), *fit_dense.parameters()], lr=5e-4)
loader = DataLoader([encode(i) for i in range(18)], batch_size=6)

for batch in loader:
    input_ids, labels = batch["input_ids"], batch["label"]
    mask = input_ids.ne(0).long()
    with torch.no_grad():
        t_out = teacher(input_ids, attention_mask=mask)
    s_out = student(input_ids, attention_mask=mask, labels=labels)
    soft = F.kl_div(
        F.log_softmax(s_out.logits / T, dim=-1),
        F.softmax(t_out.logits / T, dim=-1),
        reduction="batchmean",
    )
    rep = F.mse_loss(fit_dense(s_out.hidden_states[-1]), t_out.hidden_states[-1])
    loss = s_out.loss + T * T * soft + rep
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(round(loss.item(), 3))
