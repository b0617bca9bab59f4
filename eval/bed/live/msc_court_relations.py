import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import BertConfig, BertModel

torch.manual_seed(77)
rulings = [
    ("<e1> the court </e1> dismissed the appeal of <e2> the tenant </e2>", "rules_against"),
    ("<e1> counsel </e1> appeared for <e2> the landlord </e2>", "represents"),
    ("<e1> the judge </e1> relied on <e2> section nine </e2> of the housing act", "cites"),
    ("<e1> the tenant </e1> met <e2> counsel </e2>", "Other"),
]
MARKERS = ["<e1>", "</e1>", "<e2>", "</e2>"]
words = sorted({w for text, _ in rulings for w in text.split()} - set(MARKERS))
vocab = {w: i for i, w in enumerate(["[PAD]", "[CLS]", *words])}
config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=24,
    max_position_embeddings=32,
)
vocab.update({marker: len(vocab) + i for i, marker in enumerate(MARKERS)})
label_list = ["Other", "cites", "represents", "rules_against"]


def convert_example(text, relation, max_seq_len=18):
    tokens = ["[CLS]", *text.split()]
    ids = [vocab[t] for t in tokens] + [0] * (max_seq_len - len(tokens))
    return {
        "input_ids": torch.tensor(ids),
        "token_type_ids": torch.zeros(len(ids), dtype=torch.long),
        "starts": torch.tensor([tokens.index("<e1>"), tokens.index("<e2>")]),
        "labels": label_list.index(relation),
    }


class RBERT(nn.Module):
    def __init__(self, config, num_labels):
        super().__init__()
        self.num_labels = num_labels
        self.bert = BertModel(config)
        self.label_classifier = nn.Linear(config.hidden_size * 3, num_labels)

    def forward(self, input_ids, token_type_ids, starts, labels):
        out = self.bert(input_ids, attention_mask=input_ids > 0, token_type_ids=token_type_ids)
        rows = torch.arange(len(input_ids))
        e1_h, e2_h = (out.last_hidden_state[rows, starts[:, i]] for i in range(2))
        logits = self.label_classifier(torch.cat([out.pooler_output, e1_h, e2_h], dim=-1))
        return nn.CrossEntropyLoss()(logits.view(-1, self.num_labels), labels.view(-1))


model = RBERT(config, num_labels=len(label_list))
model.bert.resize_token_embeddings(len(vocab), mean_resizing=False)
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)
model.train()
for batch in DataLoader([convert_example(*row) for row in rulings], batch_size=2):
    loss = model(**batch)
    loss.backward()
    optimizer.step()
    model.zero_grad()
