import random

import torch
import torch.nn as nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel

random.seed(1234)
torch.manual_seed(1234)
opt = {"max_seq_len": 20, "bert_dim": 24, "polarities_dim": 3, "batch_size": 4}
special = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2}
aspects = {"lecturer": 57, "workload": 58, "exam": 59}
comments = [
    ([random.randrange(3, 57) for _ in range(n)], list(aspects)[i % 3], i % 3 - 1)
    for i, n in enumerate([6, 11, 40, 9, 14, 5, 22, 8, 12, 7, 10, 13])
]


def pad_and_truncate(sequence, maxlen):
    sequence = sequence[:maxlen]
    return torch.tensor(sequence + [0] * (maxlen - len(sequence)))


class ABSADataset(Dataset):
    def __len__(self):
        return len(comments)

    def __getitem__(self, index):
        text, aspect, polarity = comments[index]
        indices = [special["[CLS]"], aspects[aspect], special["[SEP]"], *text]
        segments = [0] * 3 + [1] * len(text)
        return {
            "concat_bert_indices": pad_and_truncate(indices, opt["max_seq_len"]),
            "concat_segments_indices": pad_and_truncate(segments, opt["max_seq_len"]),
            "polarity": polarity + 1,
        }


class BERT_SPC(nn.Module):
    def __init__(self, bert):
        super().__init__()
        self.bert = bert
        self.dropout = nn.Dropout(0.1)
        self.dense = nn.Linear(opt["bert_dim"], opt["polarities_dim"])

    def forward(self, ids, segments):
        out = self.bert(ids, attention_mask=(ids != 0).long(), token_type_ids=segments)
        return self.dense(self.dropout(out.pooler_output))


config = BertConfig(
    vocab_size=57,
    hidden_size=24,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=32,
)
bert = BertModel(config)
bert.resize_token_embeddings(config.vocab_size + len(aspects))
model = BERT_SPC(bert)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
loss_total = 0
for batch in DataLoader(ABSADataset(), batch_size=opt["batch_size"]):
    optimizer.zero_grad()
    outputs = model(batch["concat_bert_indices"], batch["concat_segments_indices"])
    loss = criterion(outputs, batch["polarity"])
    loss.backward()
    optimizer.step()
    loss_total += loss.item()
print("loss:", loss_total)
