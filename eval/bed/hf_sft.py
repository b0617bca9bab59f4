import json

import torch
from datasets import load_dataset
from peft import LoraConfig, PeftModel
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast, Qwen2Config
from trl import SFTConfig, SFTTrainer

torch.manual_seed(3407)
faq = [
    {"instruction": "when do you open", "output": "we open at nine"},
    {"instruction": "can i bring a dog to the cafe", "output": "yes dogs are welcome"},
    {"instruction": "is there parking", "output": "only on the street behind us"},
] * 4
with open("faq.json", "w") as f:
    json.dump(faq, f)

vocab = Tokenizer(models.WordLevel(unk_token="<unk>"))
vocab.pre_tokenizer = pre_tokenizers.Whitespace()
fit = trainers.WordLevelTrainer(special_tokens=["<unk>", "<pad>", "<end>"])
vocab.train_from_iterator([json.dumps(faq), "user assistant"], fit)
tok = PreTrainedTokenizerFast(tokenizer_object=vocab, pad_token="<pad>", eos_token="<end>")
tok.chat_template = "{% for m in messages %}{{ m.role + ' ' + m.content + '<end>' }}{% endfor %}"
arch = Qwen2Config(len(tok), 32, 64, 1, num_attention_heads=2, num_key_value_heads=2)
model_id = "qwen-pico"
AutoModelForCausalLM.from_config(arch).save_pretrained(model_id)


def to_chat(sample):
    turns = [
        {"role": "user", "content": sample["instruction"]},
        {"role": "assistant", "content": sample["output"]},
    ]
    return {"text": tok.apply_chat_template(turns, tokenize=False)}


ds = load_dataset("json", data_files="faq.json", split="train", cache_dir="hf-cache")
ds = ds.map(to_chat, remove_columns=["instruction", "output"])
llm = AutoModelForCausalLM.from_pretrained(model_id)
peft_config = LoraConfig(r=8, target_modules="all-linear", task_type="CAUSAL_LM")
sft_config = SFTConfig(
    output_dir="cafe-bot",
    max_steps=2,
    max_length=64,
    bf16=False,
    report_to="none",
)
trainer = SFTTrainer(
    model=llm,
    args=sft_config,
    train_dataset=ds,
    processing_class=tok,
    peft_config=peft_config,
)
trainer.train()
trainer.save_model("cafe-bot/adapter")

fresh = AutoModelForCausalLM.from_pretrained(model_id)
bot = PeftModel.from_pretrained(fresh, "cafe-bot/adapter")
chat = [{"role": "user", "content": "is there parking"}]
ids = tok.apply_chat_template(chat, return_tensors="pt")
print(tok.decode(bot.generate(input_ids=ids, max_new_tokens=5)[0]))
