import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel

torch.manual_seed(17)
ANSWERS = ["yes", "no", "red", "blue", "green"]
MAX_LEN = 12
text_config = BertConfig(
    vocab_size=60,
    hidden_size=16,
    num_hidden_layers=1,
    num_attention_heads=2,
    intermediate_size=32,
    max_position_embeddings=16,
)


class ChartQA(Dataset):
    def __init__(self):
        self.questions = [torch.randint(4, 60, (n,)) for n in (5, 9, 7, 12, 6, 8)]
        self.charts = [torch.rand(4, 24, w) for w in (32, 32, 40, 28, 32, 36)]
        self.answers = ["yes", "red", "green", "no", "blue", "yes"]

    def __len__(self):
        return len(self.answers)

    def __getitem__(self, i):
        chart = self.charts[i][:3]
        chart = F.interpolate(chart[None], size=(16, 16), mode="bilinear")[0]
        ids = self.questions[i]
        ids = F.pad(ids, (0, MAX_LEN - len(ids)))
        return chart, ids, ANSWERS.index(self.answers[i])


class Answerer(nn.Module):
    def __init__(self, num_answers):
        super().__init__()
        self.bert = BertModel(text_config)
        self.vision = nn.Sequential(nn.Conv2d(3, 6, 4, 4), nn.ReLU(), nn.Flatten())
        self.image_proj = nn.Linear(96, 10)
        self.classifier = nn.Linear(text_config.hidden_size + 10, num_answers)

    def forward(self, chart, ids):
        question = self.bert(input_ids=ids, attention_mask=(ids != 0).long()).pooler_output
        return self.classifier(torch.cat([question, self.image_proj(self.vision(chart))], dim=1))


def train_fn(model, loader, optimizer, accumulate=2):
    model.train()
    for step, (chart, ids, answer) in enumerate(loader, 1):
        logits = model(chart, ids)
        loss = F.cross_entropy(logits, answer) / accumulate
        loss.backward()
        if step % accumulate == 0:
            optimizer.step()
            optimizer.zero_grad()


model = Answerer(len(ANSWERS))
for param in model.bert.parameters():
    param.requires_grad = False
optimizer = torch.optim.AdamW(model.parameters(), lr=2e-4)
for _ in range(2):
    train_fn(model, DataLoader(ChartQA(), batch_size=3), optimizer)
