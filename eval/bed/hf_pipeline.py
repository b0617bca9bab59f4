import os
import shutil

import pandas as pd
import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    DistilBertConfig,
    DistilBertTokenizerFast,
    pipeline,
)

torch.manual_seed(8)
known = ["the", "app", "crashes", "works", "well", "on", "start", "great", "update", "slow"]
with open("wordlist.txt", "w") as handle:
    handle.write("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *known]))
my_tokenizer = DistilBertTokenizerFast("wordlist.txt", model_max_length=512)
my_config = DistilBertConfig(vocab_size=15, dim=24, n_layers=1, hidden_dim=48)
my_config.id2label = {0: "bug", 1: "praise", 2: "other"}
my_config.label2id = {"bug": 0, "praise": 1, "other": 2}
my_model = AutoModelForSequenceClassification.from_config(my_config)

save_dir = "experiments/feedback/v1"
my_model.save_pretrained(save_dir)
my_tokenizer.save_pretrained(save_dir)

deploy_dir = "deploy"
os.makedirs(deploy_dir)
for filename in os.listdir(save_dir):
    shutil.copy(os.path.join(save_dir, filename), os.path.join(deploy_dir, filename))

loaded_model = AutoModelForSequenceClassification.from_pretrained(deploy_dir)
loaded_tokenizer = AutoTokenizer.from_pretrained(deploy_dir)
classifier = pipeline("text-classification", model=loaded_model, tokenizer=loaded_tokenizer)

feedback = pd.DataFrame(
    {"comment": ["great update", None, "the app crashes on start " * 130, "works well", "slow"]}
)
feedback = feedback.dropna()
answers = classifier(feedback["comment"].tolist(), truncation=True)
feedback["kind"] = [answer["label"] for answer in answers]

single = classifier("the app works well")
print(single[0]["label"], round(single[0]["score"], 3))
print(feedback["kind"].value_counts())
