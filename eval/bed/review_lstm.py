import random

import torch
import torch.nn as nn
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader

random.seed(7)
torch.manual_seed(7)
EMBEDDING_DIM, HIDDEN_DIM, N_LAYERS, BATCH_SIZE = 50, 128, 2, 16

WORDS = ["the", "movie", "was", "great", "awful", "plot", "acting", "not", "very", "boring"]
SENTIMENTS = {"negative": 0, "neutral": 1, "positive": 2}
reviews = [" ".join(random.choices(WORDS, k=random.randint(8, 35))) for _ in range(40)]
ratings = [random.choice(list(SENTIMENTS)) for _ in reviews]
word2idx = {word: i + 2 for i, word in enumerate(WORDS)}


def encode(text):
    return torch.tensor([word2idx.get(word, 1) for word in text.split()])


def collate_batch(samples):
    texts = pad_sequence([s[0] for s in samples], batch_first=True, padding_value=0)
    return texts, torch.tensor([s[1] for s in samples])


class SentimentLSTM(nn.Module):
    def __init__(self, vocab_size, output_dim):
        super().__init__()
        self.embedding = nn.Embedding(vocab_size, EMBEDDING_DIM, padding_idx=0)
        self.lstm = nn.LSTM(EMBEDDING_DIM, HIDDEN_DIM, N_LAYERS, batch_first=True)
        self.dropout = nn.Dropout(0.3)
        self.fc = nn.Linear(HIDDEN_DIM, output_dim)

    def forward(self, text):
        h0 = torch.zeros(N_LAYERS, text.size(0), HIDDEN_DIM)
        c0 = torch.zeros_like(h0)
        embedded = self.embedding(text)
        lstm_out, _ = self.lstm(embedded, (h0, c0))
        out = self.dropout(lstm_out)
        return self.fc(out[:, -1, :])


examples = [(encode(reviews[i]), SENTIMENTS[ratings[i]]) for i in range(len(reviews))]
iterator = DataLoader(examples, batch_size=BATCH_SIZE, collate_fn=collate_batch)
model = SentimentLSTM(len(word2idx) + 2, 3)
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters())

for text, label in iterator:
    optimizer.zero_grad()
    predictions = model(text)
    loss = criterion(predictions, label)
    acc = (predictions.argmax(1) == label).float().mean()
    loss.backward()
    optimizer.step()
    print(f"Loss: {loss.item():.3f} | Acc: {acc.item():.2%}")

model.eval()
sentence = encode("the acting was superb").unsqueeze(0)
print(list(SENTIMENTS)[model(sentence).argmax(1).item()])
