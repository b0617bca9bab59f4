import torch
from torch import nn
from torch.utils.data import DataLoader
from transformers import BertConfig, BertModel

torch.manual_seed(7)
MAX_LEN = 12
vocab = {"[PAD]": 0, "[CLS]": 1, "[SEP]": 2}
ads = [
    ("red bike", "hardly used with new tyres", 0),
    ("oak table", "seats six with a small scratch on one leg and four chairs free", 1),
    ("phone", "new battery", 2),
    ("road bike", "small frame", 0),
]
for title, body, _ in ads:
    for word in f"{title} {body}".split():
        vocab.setdefault(word, len(vocab))
config = BertConfig(
    vocab_size=len(vocab),
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=20,
    max_position_embeddings=MAX_LEN,
)


def encode(title, body):
    first = [1, *(vocab[w] for w in title.split()), 2]
    ids = (first + [vocab[w] for w in body.split()])[:MAX_LEN]
    ids += [0] * (MAX_LEN - len(ids))
    ids = torch.tensor(ids)
    segments = (torch.arange(len(ids)) >= len(first)).long()
    return {"input_ids": ids, "attention_mask": (ids != 0).long(), "token_type_ids": segments}


class AdModel(nn.Module):
    def __init__(self, bert, num_labels):
        super().__init__()
        self.bert = bert
        self.vision = nn.Sequential(nn.Conv2d(3, 8, 4, 4), nn.GELU(), nn.AdaptiveMaxPool2d(1))
        self.classifier = nn.Linear(bert.config.hidden_size + 8, num_labels)

    def forward(self, text, photo):
        pooled = self.bert(**text).pooler_output
        return self.classifier(torch.cat([pooled, self.vision(photo).flatten(1)], dim=-1))


class Engine:
    def __init__(self, model):
        self.model, self.num_labels = model, model.classifier.out_features
        self.optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5)

    def loss_fn(self, logits, labels):
        return nn.CrossEntropyLoss()(logits.view(-1, self.num_labels), labels.view(-1))

    def train(self, loader):
        self.model.train()
        for text, photo, labels in loader:
            logits = self.model(text, photo)
            loss = self.loss_fn(logits, labels)
            loss.backward()
            self.optimizer.step()
            self.optimizer.zero_grad()


rows = [(encode(title, body), torch.rand(3, 16, 16), label) for title, body, label in ads]
bert = BertModel(config)
Engine(AdModel(bert, num_labels=3)).train(DataLoader(rows, batch_size=2))
