import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import (
    AutoModelForCausalLM,
    DataCollatorForSeq2Seq,
    LlamaConfig,
    PreTrainedTokenizerFast,
    Trainer,
    TrainingArguments,
)

torch.manual_seed(13)
BASE_MODEL, ADAPTER_DIR = "llama-nano", "runs/sql-lora"
pairs = [
    {"question": "how many users are there", "answer": "select count from users"},
    {"question": "list every order placed this year by date", "answer": "select all from orders"},
    {"question": "newest user", "answer": "select name from users order by date"},
] * 4
core = Tokenizer(models.WordLevel(unk_token="<unk>"))
core.pre_tokenizer = pre_tokenizers.Whitespace()
texts = [text for pair in pairs for text in pair.values()]
core.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=["<unk>", "<s>", "</s>"]))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, eos_token="</s>", pad_token="<unk>")
tokenizer.model_input_names = ["input_ids", "attention_mask"]
for name, width in [("llama-nano", 32), ("llama-micro", 64)]:
    shape = LlamaConfig(len(tokenizer), width, 64, num_hidden_layers=2, num_attention_heads=4)
    AutoModelForCausalLM.from_config(shape).save_pretrained(name)


def build_example(row):
    prompt = tokenizer(row["question"]).input_ids
    answer = tokenizer(row["answer"] + tokenizer.eos_token).input_ids
    return {"input_ids": prompt + answer, "labels": [-100] * len(prompt) + answer}


train_data = Dataset.from_list(pairs).map(build_example)
model = AutoModelForCausalLM.from_pretrained(BASE_MODEL)
lora_config = LoraConfig(
    r=4,
    lora_alpha=16,
    target_modules=["q_proj", "v_proj"],
    task_type="CAUSAL_LM",
)
model = get_peft_model(model, lora_config)
model.print_trainable_parameters()

trainer = Trainer(
    model=model,
    train_dataset=train_data,
    args=TrainingArguments("runs", max_steps=2, learning_rate=2e-4, report_to="none"),
    data_collator=DataCollatorForSeq2Seq(tokenizer),
)
trainer.train()
model.save_pretrained(ADAPTER_DIR)

base = AutoModelForCausalLM.from_pretrained(BASE_MODEL)
tuned = PeftModel.from_pretrained(base, ADAPTER_DIR)
merged = tuned.merge_and_unload()
merged.save_pretrained("sql-merged")
query = tokenizer("how many orders", return_tensors="pt")
print(tokenizer.decode(merged.generate(**query, max_new_tokens=6)[0]))
