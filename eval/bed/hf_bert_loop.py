import pandas as pd
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BertConfig, BertModel, BertTokenizer, get_linear_schedule_with_warmup

torch.manual_seed(2020)
EPOCHS, BATCH_SIZE, N_CLASSES = 2, 6, 4
messages = ["win cash now", "lunch at noon", "your code is ready to use", "call me back when free"]
frame = pd.DataFrame({"message": messages * 8, "category": [0, 1, 2, 3] * 8})
with open("vocab.txt", "w") as vocab:
    vocab.write("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *" ".join(messages).split()]))
tokenizer = BertTokenizer("vocab.txt")
df_train = frame.sample(frac=0.75, random_state=1).reset_index(drop=True)
df_val = frame.tail(8)


class SMSDataset(Dataset):
    def __init__(self, df):
        self.df = df

    def __len__(self):
        return len(self.df)

    def __getitem__(self, index):
        text = self.df["message"][index]
        encoding = tokenizer(text, max_length=16, padding="max_length", return_tensors="pt")
        return {
            "ids": encoding["input_ids"].flatten(),
            "mask": encoding["attention_mask"].flatten(),
            "target": torch.tensor(self.df["category"][index], dtype=torch.long),
        }


class SMSClassifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.bert = BertModel(BertConfig(40, 48, num_hidden_layers=1, intermediate_size=96))
        self.drop = nn.Dropout(0.3)
        self.out = nn.Linear(self.bert.config.hidden_size, N_CLASSES)

    def forward(self, ids, mask):
        pooled = self.bert(input_ids=ids, attention_mask=mask).pooler_output
        return self.out(self.drop(pooled))


loader = DataLoader(SMSDataset(df_train), batch_size=BATCH_SIZE, shuffle=True)
model = SMSClassifier()
loss_fn = nn.CrossEntropyLoss()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-5)
scheduler = get_linear_schedule_with_warmup(optimizer, 0, len(loader) * EPOCHS)

for epoch in range(EPOCHS):
    model.train()
    for d in loader:
        outputs = model(d["ids"], d["mask"])
        loss = loss_fn(outputs, d["target"])
        loss.backward()
        optimizer.step()
        scheduler.step()
        optimizer.zero_grad()
    print(f"epoch {epoch}: {loss.item():.3f}")

model.eval()
val = tokenizer(df_val["message"].tolist(), padding=True, return_tensors="pt")
with torch.no_grad():
    scores = model(val["input_ids"], val["attention_mask"])
print((scores.numpy().argmax(1) == df_val["category"].values).mean())
