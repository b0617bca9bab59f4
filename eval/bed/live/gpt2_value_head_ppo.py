import copy

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(15)
config = GPT2Config(
    vocab_size=40, n_positions=12, n_embd=16, n_layer=1, n_head=2, bos_token_id=0, eos_token_id=0
)
PAD_ID, NEW_TOKENS = 0, 4
policy = GPT2LMHeadModel(config)
reference = copy.deepcopy(policy).eval()
reference.requires_grad_(False)
value_head = nn.Linear(config.n_embd, 1)
reward_model = nn.Sequential(nn.Embedding(config.vocab_size, 6), nn.Linear(6, 1))
optimizer = torch.optim.AdamW([*policy.parameters(), *value_head.parameters()], lr=1e-4)

prompts = [torch.randint(1, 40, (n,)) for n in (4, 6, 5)]
queries = pad_sequence(prompts, batch_first=True, padding_value=PAD_ID, padding_side="left")


@torch.no_grad()
def respond(ids):
    for _ in range(NEW_TOKENS):
        probs = policy(ids).logits[:, -1].softmax(-1)
        ids = torch.cat([ids, torch.multinomial(probs, 1)], dim=1)
    return ids


def score_tokens(model, ids):
    out = model(ids, output_hidden_states=True)
    logits = out.logits[:, :-1]
    nll = F.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
    values = value_head(out.hidden_states[-1][:, :-1]).squeeze(-1)
    return -nll.view(len(ids), -1)[:, -NEW_TOKENS:], values[:, -NEW_TOKENS:]


for step in range(2):
    sequences = respond(queries)
    with torch.no_grad():
        old_logp, old_values = score_tokens(policy, sequences)
        ref_logp, _ = score_tokens(reference, sequences)
        returns = reward_model(sequences).mean(1) - 0.1 * (old_logp - ref_logp)
    advantages = returns - old_values
    for _ in range(2):
        logp, values = score_tokens(policy, sequences)
        ratio = (logp - old_logp).exp()
        pg = -torch.min(ratio * advantages, ratio.clamp(0.8, 1.2) * advantages).mean()
        loss = pg + 0.5 * F.mse_loss(values, returns)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(step, loss.item())
