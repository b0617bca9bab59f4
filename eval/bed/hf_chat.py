import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM, AutoTokenizer, OPTConfig, PreTrainedTokenizerFast

MODEL_PATH = "models/opt-chat"
TEMPLATE = "{% for turn in messages %}{{ turn['role'] + ' : ' + turn['content'] }} {% endfor %}"
QUESTIONS = ["what is a comet", "why is the sky blue on a clear day", "name three planets"]


def create_checkpoint():
    words = Tokenizer(models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    special = trainers.WordLevelTrainer(special_tokens=["<unk>", "<s>", "</s>"])
    words.train_from_iterator([*QUESTIONS, "user assistant :"], special)
    fast = PreTrainedTokenizerFast(tokenizer_object=words, eos_token="</s>", unk_token="<unk>")
    fast.chat_template = TEMPLATE
    fast.save_pretrained(MODEL_PATH)
    config = OPTConfig(vocab_size=len(fast), hidden_size=24, num_hidden_layers=1, ffn_dim=48)
    config.max_position_embeddings = 64
    AutoModelForCausalLM.from_config(config).save_pretrained(MODEL_PATH)


class Assistant:
    def __init__(self, path: str):
        self.tokenizer = AutoTokenizer.from_pretrained(path, padding_side="left")
        self.tokenizer.pad_token = self.tokenizer.eos_token
        self.model = AutoModelForCausalLM.from_pretrained(path)
        self.model.eval()

    def reply(self, question: str) -> str:
        history = [{"role": "user", "content": question}]
        prompt = self.tokenizer.apply_chat_template(history, return_tensors="pt", return_dict=True)
        tokens = self.model.generate(**prompt, do_sample=True, temperature=0.7, max_new_tokens=8)
        return self.tokenizer.decode(tokens[0], skip_special_tokens=True)

    @torch.inference_mode()
    def complete(self, prompts: list[str]) -> list[str]:
        batch = self.tokenizer(prompts, padding=True, return_tensors="pt")
        generated = self.model.generate(**batch, min_new_tokens=12, max_new_tokens=12)
        new_tokens = generated[:, batch["input_ids"].shape[1] :]
        return self.tokenizer.batch_decode(new_tokens, skip_special_tokens=True)


def main():
    torch.manual_seed(0)
    create_checkpoint()
    assistant = Assistant(MODEL_PATH)
    print(assistant.reply(QUESTIONS[0]))
    for answer in assistant.complete(QUESTIONS):
        print(answer.strip())


if __name__ == "__main__":
    main()
