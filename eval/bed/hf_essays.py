import numpy as np
import pandas as pd
import torch
import torch.nn as nn
from datasets import Dataset
from transformers import BertConfig, BertModel, BertTokenizerFast, Trainer, TrainingArguments

torch.manual_seed(1)
rng = np.random.default_rng(1)
lexicon = ["students", "should", "read", "more", "because", "books", "teach", "us", "things"]
with open("essay_vocab.txt", "w") as out:
    out.write("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *lexicon]))
tokenizer = BertTokenizerFast("essay_vocab.txt")

essays = pd.DataFrame(
    {
        "full_text": [" ".join(rng.choice(lexicon, n)) for n in rng.integers(10, 170, 36)],
        "score": rng.uniform(1, 6, 36),
    }
)


def encode(row):
    return tokenizer(row["full_text"], padding="max_length", truncation=True, max_length=128)


train_ds = Dataset.from_pandas(essays[:24]).map(encode).rename_column("score", "labels")
valid_ds = Dataset.from_pandas(essays[24:]).map(encode).rename_column("score", "labels")


class EssayScorer(nn.Module):
    def __init__(self, config):
        super().__init__()
        self.backbone = BertModel(config)
        self.head = nn.Linear(config.hidden_size, 1)

    def forward(self, input_ids, attention_mask, labels=None):
        hidden = self.backbone(input_ids, attention_mask=attention_mask).last_hidden_state
        weights = attention_mask.unsqueeze(-1)
        pooled = (hidden * weights).sum(1) / weights.sum(1)
        preds = self.head(pooled).squeeze(-1)
        if labels is None:
            return {"logits": preds}
        return {"loss": nn.functional.mse_loss(preds, labels), "logits": preds}


def rmse(eval_pred):
    errors = eval_pred.predictions - eval_pred.label_ids
    return {"rmse": float(np.sqrt(np.mean(errors**2)))}


config = BertConfig(
    vocab_size=len(tokenizer),
    hidden_size=36,
    num_hidden_layers=1,
    intermediate_size=72,
    max_position_embeddings=128,
)
scorer = EssayScorer(config)
hparams = TrainingArguments(
    output_dir="fold0",
    num_train_epochs=1,
    eval_strategy="epoch",
    save_strategy="epoch",
    load_best_model_at_end=True,
    report_to="none",
)
trainer = Trainer(
    model=scorer, args=hparams, train_dataset=train_ds, eval_dataset=valid_ds, compute_metrics=rmse
)
trainer.train()
submission = essays[24:].copy()
submission["prediction"] = trainer.predict(valid_ds).predictions
trainer.save_model("fold0/best")
