import json
import math

from datasets import load_dataset
from tokenizers import ByteLevelBPETokenizer
from transformers import (
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    GPT2Config,
    GPT2LMHeadModel,
    GPT2TokenizerFast,
    Trainer,
    TrainingArguments,
    set_seed,
)

set_seed(7)
BLOCK = 24
lines = ["the tide comes in and the gulls go quiet", "salt on the window", "a lamp, a rope, a boat"]
with open("poems.jsonl", "w") as fh:
    for n in range(30):
        fh.write(json.dumps({"title": f"poem {n}", "body": lines[n % 3] * (1 + n % 4)}) + "\n")

bpe = ByteLevelBPETokenizer()
bpe.train_from_iterator(lines, vocab_size=300, special_tokens=["<|endoftext|>"])
GPT2TokenizerFast(*bpe.save_model(".")).save_pretrained("gpt2-small")
tokenizer = AutoTokenizer.from_pretrained("gpt2-small")
tokenizer.pad_token = tokenizer.eos_token
config = GPT2Config(vocab_size=len(tokenizer), n_positions=64, n_embd=32, n_layer=1, n_head=2)
config.bos_token_id = config.eos_token_id = tokenizer.eos_token_id
model = GPT2LMHeadModel(config)

poems = load_dataset("json", data_files="poems.jsonl", split="train", cache_dir="cache")


def chunk(batch):
    ids = [i for row in tokenizer(batch["body"])["input_ids"] for i in row]
    return {"input_ids": [ids[k : k + BLOCK] for k in range(0, len(ids), BLOCK)]}


lm_data = poems.map(chunk, batched=True, remove_columns=poems.column_names)
lm_data = lm_data.train_test_split(test_size=4, seed=7)
collator = DataCollatorForLanguageModeling(tokenizer=tokenizer, mlm=False)
trainer = Trainer(
    model=model,
    args=TrainingArguments(output_dir="poet", max_steps=3, report_to="none"),
    data_collator=collator,
    train_dataset=lm_data["train"],
    eval_dataset=lm_data["test"],
)
trainer.train()
print("perplexity", math.exp(trainer.evaluate()["eval_loss"]))
trainer.save_model("poet/final")

poet = GPT2LMHeadModel.from_pretrained("poet/final")
seed_ids = tokenizer.encode("the tide", return_tensors="pt")
sample = poet.generate(seed_ids, do_sample=True, min_new_tokens=20, max_new_tokens=20)
print(tokenizer.decode(sample[0], skip_special_tokens=True))
