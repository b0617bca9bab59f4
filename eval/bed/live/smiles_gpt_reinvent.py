import copy

import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(15)
smiles = ["CCO", "c1ccccc1", "CC(=O)O", "CCN(CC)CC", "C1CCOC1", "OC(=O)CN"]
vocab = ["^", "$", *sorted(set("".join(smiles)))]
stoi = {token: i for i, token in enumerate(vocab)}
PAD, MAX_LEN = len(vocab), 12


def encode(text):
    ids = [stoi[c] for c in f"^{text}$"]
    return torch.tensor(ids + [PAD] * (MAX_LEN - len(ids)))


config = GPT2Config(
    vocab_size=len(vocab) + 1,
    n_positions=16,
    n_embd=16,
    n_layer=1,
    n_head=2,
    bos_token_id=0,
    eos_token_id=1,
)
prior = GPT2LMHeadModel(config)
optimizer = torch.optim.AdamW(prior.parameters(), lr=1e-3)
for ids in DataLoader([encode(s) for s in smiles], batch_size=3):
    labels = ids.masked_fill(ids == PAD, -100)
    loss = prior(input_ids=ids, labels=labels).loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

agent = copy.deepcopy(prior)
prior.eval().requires_grad_(False)


@torch.no_grad()
def sample(model, n, steps):
    seqs = torch.zeros(n, 1, dtype=torch.long)
    for _ in range(steps):
        probs = model(seqs).logits[:, -1].softmax(-1)
        seqs = torch.cat([seqs, torch.multinomial(probs, 1)], dim=1)
    return seqs


def log_likelihood(model, seqs):
    logits = model(seqs).logits[:, :-1]
    nll = F.cross_entropy(logits.flatten(0, 1), seqs[:, 1:].flatten(), reduction="none")
    return -nll.view(len(seqs), -1).sum(1)


optimizer = torch.optim.Adam(agent.parameters(), lr=1e-4)
for _ in range(2):
    seqs = sample(agent, 4, steps=10)
    score = (seqs == stoi["O"]).float().mean(1)
    augmented = log_likelihood(prior, seqs) + 20 * score
    loss = (augmented - log_likelihood(agent, seqs)).pow(2).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
