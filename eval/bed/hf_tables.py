import pandas as pd
from datasets import Dataset, concatenate_datasets, load_dataset, load_from_disk
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from torch.utils.data import DataLoader
from transformers import DataCollatorWithPadding, PreTrainedTokenizerFast, set_seed

set_seed(21)
titles = ["flat to let, near the park", "used bike", "piano lessons for all ages", "free sofa"]
kinds = ["housing", "sale", "service", "sale"]
january = pd.DataFrame({"title": titles * 5, "kind": kinds * 5, "price": [700, 80, 25, 0] * 5})
february = january.sample(12, random_state=21)
january.to_csv("ads_jan.csv", index=False)
february.to_csv("ads_feb.csv", index=False)
with open("ads_mar.jsonl", "w") as feed:
    feed.write('{"title": "desk lamp", "kind": "sale", "price": 5}\n')
    feed.write('{"title": "room to let", "kind": "housing", "price": 400}\n')

older = load_dataset("csv", data_files=["ads_jan.csv", "ads_feb.csv"], cache_dir="c")["train"]
newer = load_dataset("json", data_files="ads_mar.jsonl", split="train", cache_dir="c")
manual = pd.DataFrame({"title": ["dog walking", "old desk"], "kind": ["service", "sale"]})
manual["price"] = [10, 15]
ads = concatenate_datasets([older, newer, Dataset.from_pandas(manual)])
ads = ads.filter(lambda ad: len(ad["title"]) > 3)
ads = ads.map(lambda ad: {"title": ad["title"].lower()})
ads = ads.class_encode_column("kind").rename_column("kind", "labels")
print(ads.features["labels"].names)

splitter = Tokenizer(models.WordLevel(unk_token="<unk>"))
splitter.pre_tokenizer = pre_tokenizers.Whitespace()
splitter.train_from_iterator(titles, trainers.WordLevelTrainer(special_tokens=["<pad>", "<unk>"]))
hf_tokenizer = PreTrainedTokenizerFast(tokenizer_object=splitter, pad_token="<pad>")


def tokenize(rows):
    return hf_tokenizer(rows["title"], truncation=True, max_length=4)


splits = ads.train_test_split(test_size=0.2, seed=21)
splits = splits.map(tokenize, batched=True)
splits = splits.remove_columns(["title", "price"])
splits.save_to_disk("ads_encoded")

encoded = load_from_disk("ads_encoded")
pad = DataCollatorWithPadding(hf_tokenizer)
train_loader = DataLoader(encoded["train"], batch_size=8, shuffle=True, collate_fn=pad)
for batch in train_loader:
    print({name: tuple(values.shape) for name, values in batch.items()})
