import numpy as np
import transformers
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import (
    AutoModelForSeq2SeqLM,
    DataCollatorForSeq2Seq,
    PreTrainedTokenizerFast,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    T5Config,
)

transformers.set_seed(11)
prefix = "summarize: "
news = {
    "article": [
        "the council voted on monday to close the old bridge for repairs until spring",
        "heavy rain flooded two roads",
        "the library will stay open late during the exam season",
    ]
    * 4,
    "highlights": ["old bridge closes until spring", "roads flooded", "library open late"] * 4,
    "section": [0, 1, 2] * 4,
}
backend = Tokenizer(models.WordLevel(unk_token="<unk>"))
backend.pre_tokenizer = pre_tokenizers.Whitespace()
specials = trainers.WordLevelTrainer(special_tokens=["<pad>", "</s>", "<unk>"])
backend.train_from_iterator([prefix, *news["article"], *news["highlights"]], specials)
tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>")
tokenizer.model_input_names = ["input_ids", "attention_mask"]
t5 = T5Config(vocab_size=len(tokenizer), d_model=32, d_ff=64, num_layers=1, num_heads=2)
t5.decoder_start_token_id = 0
model = AutoModelForSeq2SeqLM.from_config(t5)


def prepare(examples):
    inputs = [prefix + doc for doc in examples["article"]]
    model_inputs = tokenizer(inputs, max_length=48, truncation=True)
    targets = tokenizer(text_target=examples["highlights"], max_length=12, truncation=True)
    model_inputs["labels"] = targets["input_ids"]
    return model_inputs


def overlap(eval_preds):
    preds, labels = eval_preds
    labels = np.where(labels != -100, labels, tokenizer.pad_token_id)
    written = tokenizer.batch_decode(preds, skip_special_tokens=True)
    wanted = tokenizer.batch_decode(labels, skip_special_tokens=True)
    shared = [len(set(a.split()) & set(b.split())) for a, b in zip(written, wanted, strict=True)]
    return {"overlap": round(float(np.mean(shared)), 4)}


data = Dataset.from_dict(news).map(prepare, batched=True)
run_args = Seq2SeqTrainingArguments(
    output_dir="t5-news",
    max_steps=2,
    per_device_train_batch_size=4,
    predict_with_generate=True,
    report_to="none",
)
trainer = Seq2SeqTrainer(
    model=model,
    args=run_args,
    train_dataset=data.select(range(8)),
    eval_dataset=data.select(range(8, 12)),
    data_collator=DataCollatorForSeq2Seq(tokenizer, model=model),
    compute_metrics=overlap,
)
trainer.train()
print(trainer.evaluate())

story = tokenizer(prefix + news["article"][0], return_tensors="pt")
summary_ids = model.generate(**story, num_beams=2, max_new_tokens=8)
print(tokenizer.decode(summary_ids[0], skip_special_tokens=True))
