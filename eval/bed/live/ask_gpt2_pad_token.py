import torch
from torch.utils.data import DataLoader
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(19)
config = GPT2Config(vocab_size=60, n_positions=24, n_embd=16, n_layer=1, n_head=2)
config.bos_token_id = config.eos_token_id = 59
model = GPT2LMHeadModel(config)
pad_id = 60
model.resize_token_embeddings(61, mean_resizing=False)

prompts = [torch.randint(0, 59, (n,)).tolist() for n in (5, 8, 4, 6)]
answers = [torch.randint(0, 59, (n,)).tolist() for n in (7, 3, 6, 9)]


def pad(ids, length=16):
    return torch.tensor(ids + [pad_id] * (length - len(ids)))


examples = [(pad(p + answers[i]), pad(answers[i], 10)) for i, p in enumerate(prompts)]
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
for input_ids, answer_ids in DataLoader(examples, batch_size=2):
    labels = input_ids.masked_fill(input_ids == pad_id, -100)
    loss = model(input_ids, attention_mask=input_ids != pad_id, labels=labels).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(loss.item(), (answer_ids != pad_id).sum().item())

model.eval()
prompt = torch.tensor([prompts[0]])
print(model.generate(prompt, max_length=20, min_length=20, pad_token_id=pad_id))
