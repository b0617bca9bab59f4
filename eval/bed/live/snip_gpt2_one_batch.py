import torch
import torch.nn.functional as F
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(14)
config = GPT2Config(
    vocab_size=50, n_positions=16, n_embd=16, n_layer=1, n_head=2, bos_token_id=49, eos_token_id=49
)
model = GPT2LMHeadModel(config)
pad_id = config.eos_token_id

documents = [torch.randint(0, 49, (n,)) for n in (9, 23, 12)]
documents = [d[:16] for d in documents]
longest = max(len(d) for d in documents)
input_ids = torch.stack([F.pad(d, (0, longest - len(d)), value=pad_id) for d in documents])
attention_mask = (input_ids != pad_id).long()
labels = input_ids.masked_fill(attention_mask == 0, -100)

logits = model(input_ids, attention_mask=attention_mask).logits
shift_logits = logits[:, :-1].reshape(-1, config.vocab_size)
loss = F.cross_entropy(shift_logits, labels[:, 1:].reshape(-1))
loss.backward()
