import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel

torch.manual_seed(21)
REVIEWS = [
    ("the [A] soup [/A] was cold but the staff were kind", -1),
    ("lovely [A] terrace [/A]", 1),
    ("we ordered the [A] fish [/A] and some bread", 0),
    ("the soup was cold but the [A] staff [/A] were kind", 1),
    ("awful [A] music [/A] all night", -1),
    ("they also serve [A] wine [/A]", 0),
]
MARKERS = ["[A]", "[/A]"]
tokens = ["[PAD]", "[CLS]", "[SEP]"]
tokens += sorted({w for text, _ in REVIEWS for w in text.split()} - set(MARKERS))
config = BertConfig(
    vocab_size=len(tokens),
    hidden_size=32,
    num_hidden_layers=2,
    num_attention_heads=2,
    intermediate_size=48,
    max_position_embeddings=24,
)
bert = BertModel(config)
tokens += MARKERS
bert.resize_token_embeddings(len(tokens))


class AspectDataset(Dataset):
    def __len__(self):
        return len(REVIEWS)

    def __getitem__(self, item):
        text, polarity = REVIEWS[item]
        words = ["[CLS]", *text.split(), "[SEP]"]
        words += ["[PAD]"] * (16 - len(words))
        ids = torch.tensor([tokens.index(w) for w in words])
        segments = torch.zeros_like(ids)
        segments[words.index("[A]") : words.index("[/A]")] = 1
        return {"ids": ids, "segments": segments, "label": polarity + 1}


class AspectClassifier(nn.Module):
    def __init__(self, bert, n_classes):
        super().__init__()
        self.bert = bert
        self.drop = nn.Dropout(0.1)
        self.out = nn.Linear(bert.config.hidden_size, n_classes)

    def forward(self, ids, segments):
        output = self.bert(ids, attention_mask=(ids != 0).long(), token_type_ids=segments)
        return self.out(self.drop(output.pooler_output))


model = AspectClassifier(bert, n_classes=3)
for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
loss_fn = nn.CrossEntropyLoss()
model.train()
for batch in DataLoader(AspectDataset(), batch_size=2):
    logits = model(batch["ids"], batch["segments"])
    loss = loss_fn(logits, batch["label"])
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item())
