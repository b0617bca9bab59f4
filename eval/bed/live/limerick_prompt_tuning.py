import torch
import torch.nn.functional as F
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(10)
VOCAB, N_PROMPT, BLOCK, EOS = 60, 4, 20, 59
config = GPT2Config(
    vocab_size=VOCAB,
    n_positions=24,
    n_embd=16,
    n_layer=1,
    n_head=2,
    bos_token_id=EOS,
    eos_token_id=EOS,
)
lm = GPT2LMHeadModel(config)
lm.requires_grad_(False)
pad_id = EOS
poems = [torch.randint(0, EOS, (n,)) for n in (12, 27, 17, 9)]


def prepare(ids):
    ids = ids[:BLOCK]
    labels = F.pad(ids, (0, BLOCK - len(ids)), value=-100)
    return F.pad(ids, (0, BLOCK - len(ids)), value=pad_id), labels


soft_prompt = torch.nn.Parameter(lm.transformer.wte.weight[:N_PROMPT].clone())
optimizer = torch.optim.AdamW([soft_prompt], lr=0.01)
loader = torch.utils.data.DataLoader([prepare(p) for p in poems], batch_size=2)

for input_ids, labels in loader:
    prefix = soft_prompt.expand(len(input_ids), -1, -1)
    embeds = torch.cat([prefix, lm.transformer.wte(input_ids)], dim=1)
    labels = F.pad(labels, (N_PROMPT, 0), value=-100)
    loss = lm(inputs_embeds=embeds, labels=labels).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()

with torch.no_grad():
    generated = poems[3][None]
    for _ in range(6):
        embeds = torch.cat([soft_prompt[None], lm.transformer.wte(generated)], dim=1)
        next_id = lm(inputs_embeds=embeds).logits[:, -1].argmax(-1, keepdim=True)
        generated = torch.cat([generated, next_id], dim=1)
print(generated)
