import torch
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoModelForTokenClassification,
    DataCollatorForTokenClassification,
    ElectraConfig,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

torch.manual_seed(3)
label_list = ["O", "B-ORG", "I-ORG", "B-LOC", "I-LOC"]
label2id = {name: i for i, name in enumerate(label_list)}
id2label = dict(enumerate(label_list))
sentences = [
    (["Northern", "Rail", "opened", "in", "Leeds"], ["B-ORG", "I-ORG", "O", "O", "B-LOC"]),
    (["Snow", "hit", "New", "York"], ["O", "O", "B-LOC", "I-LOC"]),
    (["Prices", "rose"], ["O", "O"]),
] * 6
corpus = Dataset.from_list([{"tokens": words, "ner_tags": tags} for words, tags in sentences])

wordpiece = Tokenizer(models.WordPiece(unk_token="[UNK]"))
wordpiece.pre_tokenizer = pre_tokenizers.Whitespace()
learner = trainers.WordPieceTrainer(vocab_size=30, special_tokens=["[PAD]", "[UNK]", "[CLS]"])
wordpiece.train_from_iterator([" ".join(words) for words, _ in sentences], learner)
wordpiece.post_processor = processors.TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", 2)])
tokenizer = PreTrainedTokenizerFast(tokenizer_object=wordpiece, pad_token="[PAD]")


def tokenize_and_align(batch):
    encoded = tokenizer(batch["tokens"], is_split_into_words=True)
    aligned = []
    for i, tags in enumerate(batch["ner_tags"]):
        word_ids = encoded.word_ids(batch_index=i)
        aligned.append([-100 if w is None else label2id[tags[w]] for w in word_ids])
    encoded["labels"] = aligned
    return encoded


def token_accuracy(p):
    guesses = p.predictions.argmax(axis=2)
    pairs = [
        (id2label[guess], id2label[gold])
        for row, golds in zip(guesses, p.label_ids, strict=True)
        for guess, gold in zip(row, golds, strict=True)
        if gold != -100
    ]
    return {"accuracy": sum(a == b for a, b in pairs) / len(pairs)}


features = corpus.map(tokenize_and_align, batched=True, remove_columns=corpus.column_names)
config = ElectraConfig(vocab_size=len(tokenizer), hidden_size=32, num_hidden_layers=1)
config.num_labels = len(label_list)
tagger = AutoModelForTokenClassification.from_config(config)
trainer = Trainer(
    tagger,
    TrainingArguments("ner-out", max_steps=2, save_strategy="no", report_to="none"),
    train_dataset=features.select(range(12)),
    eval_dataset=features.select(range(12, 18)),
    data_collator=DataCollatorForTokenClassification(tokenizer),
    compute_metrics=token_accuracy,
)
trainer.train()
print(trainer.evaluate())

inputs = tokenizer("Snow hit Leeds", return_tensors="pt")
best = tagger(**inputs).logits.argmax(-1)[0]
print([id2label[t.item()] for t in best])
