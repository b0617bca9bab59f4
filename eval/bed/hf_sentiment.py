import numpy as np
import pandas as pd
from datasets import Dataset
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BertConfig,
    BertModel,
    BertTokenizerFast,
    DataCollatorWithPadding,
    Trainer,
    TrainingArguments,
    set_seed,
)

set_seed(42)
phrases = ["awful service", "the food was okay", "really loved the food and the service"]
df = pd.DataFrame({"review": [phrases[i % 3] + " really" * (i % 4) for i in range(48)]})
df["stars"] = [i % 3 + 1 for i in range(48)]
df["sentiment"] = df["stars"].map({1: "negative", 2: "neutral", 3: "positive"})

checkpoint = "bert-mini"
words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(" ".join(phrases).split()))]
with open("vocab.txt", "w") as f:
    f.write("\n".join(words))
BertTokenizerFast("vocab.txt").save_pretrained(checkpoint)
size = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 48}
BertModel(BertConfig(vocab_size=len(words), **size)).save_pretrained(checkpoint)

tokenizer = AutoTokenizer.from_pretrained(checkpoint)
df["label"] = df["stars"] - 1
dataset = Dataset.from_pandas(df).train_test_split(test_size=0.25, seed=42)


def preprocess_function(examples):
    return tokenizer(examples["review"], truncation=True, max_length=64)


def compute_metrics(eval_pred):
    logits, labels = eval_pred
    predictions = np.argmax(logits, axis=-1)
    return {"accuracy": float((predictions == labels).mean())}


tokenized = dataset.map(preprocess_function, batched=True)
model = AutoModelForSequenceClassification.from_pretrained(checkpoint, num_labels=3)
training_args = TrainingArguments(
    output_dir="results",
    learning_rate=2e-5,
    per_device_train_batch_size=16,
    num_train_epochs=1,
    eval_strategy="epoch",
    save_strategy="epoch",
    load_best_model_at_end=True,
    report_to="none",
)
trainer = Trainer(
    model=model,
    args=training_args,
    train_dataset=tokenized["train"],
    eval_dataset=tokenized["test"],
    data_collator=DataCollatorWithPadding(tokenizer),
    compute_metrics=compute_metrics,
)
trainer.train()
results = trainer.evaluate()
print(results["eval_accuracy"])
output = trainer.predict(tokenized["test"])
print(output.predictions.argmax(-1))
