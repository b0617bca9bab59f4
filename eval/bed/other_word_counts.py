"""Naive Bayes on short reviews, with nothing but the standard library."""

import json
import math
import pickle
import random
import re
from collections import Counter, defaultdict

random.seed(4)
WORDS = {"pos": ["great", "lovely", "fun", "superb"], "neg": ["dull", "awful", "slow", "cliché"]}
with open("reviews.jsonl", "w", encoding="utf-8") as f:
    for label in ["pos", "neg"] * 15:
        review = "The film was " + " and ".join(random.sample(WORDS[label], 2)) + "!"
        f.write(json.dumps({"review": review, "sentiment": label}, ensure_ascii=False) + "\n")

STOPWORDS = {"the", "was", "and"}


def tokenize(text):
    words = re.findall(r"\w+", text.lower())
    return [word for word in words if word not in STOPWORDS]


def train(examples):
    counts = defaultdict(Counter)
    for tokens, label in examples:
        counts[label].update(tokens)
    return dict(counts)


def predict(model, tokens, vocab):
    scores = {}
    for label, counts in model.items():
        total = sum(counts.values()) + len(vocab)
        scores[label] = sum(math.log((counts[token] + 1) / total) for token in tokens)
    return max(scores, key=scores.get)


with open("reviews.jsonl", encoding="utf-8") as f:
    records = [json.loads(line) for line in f]
data = [(tokenize(record["review"]), record["sentiment"]) for record in records]
random.shuffle(data)
train_data, test_data = data[:24], data[24:]
vocab = sorted({token for tokens, _ in train_data for token in tokens})
word_to_id = {word: i for i, word in enumerate(vocab)}
print([word_to_id.get(token, -1) for token in tokenize("A great soundtrack")])

model = train(train_data)
correct = sum(predict(model, tokens, vocab) == label for tokens, label in test_data)
print("accuracy: " + str(correct / len(test_data)))
print(", ".join(word for word, _ in model["pos"].most_common(3)))

with open("model.pkl", "wb") as f:
    pickle.dump(model, f)
with open("model.pkl", "rb") as f:
    print(pickle.load(f).keys())
