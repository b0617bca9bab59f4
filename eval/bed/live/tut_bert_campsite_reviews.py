import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel, BertTokenizer

torch.manual_seed(8)
reviews = [
    ("clean showers and a quiet pitch", 5),
    ("muddy field", 1),
    ("noisy at night but a nice lake", 3),
    ("cold showers and rude staff", 2),
    ("nice staff [PLACE] is quiet", 4),
    ("a muddy pitch at [PLACE]", 2),
]
pieces = sorted({w for text, _ in reviews for w in text.split()} - {"[PLACE]"})
pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces]
tokenizer = BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)})
config = BertConfig(
    vocab_size=len(pieces),
    hidden_size=32,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=48,
)
tokenizer.add_special_tokens({"additional_special_tokens": ["[PLACE]"]})


class ReviewDataset(Dataset):
    def __len__(self):
        return len(reviews)

    def __getitem__(self, item):
        text, stars = reviews[item]
        encoding = tokenizer(text, max_length=12, padding="max_length", return_tensors="pt")
        return {
            "input_ids": encoding["input_ids"].flatten(),
            "attention_mask": encoding["attention_mask"].flatten(),
            "targets": torch.tensor(stars - 1),
        }


class SentimentClassifier(nn.Module):
    def __init__(self, n_classes):
        super().__init__()
        self.bert = BertModel(config)
        self.bert.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        self.drop = nn.Dropout(0.3)
        self.out = nn.Linear(config.hidden_size, n_classes)

    def forward(self, input_ids, attention_mask):
        encoded = self.bert(input_ids=input_ids, attention_mask=attention_mask)
        return self.out(self.drop(encoded.pooler_output))


model = SentimentClassifier(5)
for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
loss_fn = nn.CrossEntropyLoss()

model.train()
for d in DataLoader(ReviewDataset(), batch_size=3):
    outputs = model(d["input_ids"], d["attention_mask"])
    loss = loss_fn(outputs, d["targets"])
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
