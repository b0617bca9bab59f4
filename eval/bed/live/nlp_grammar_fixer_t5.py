import random

import torch
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader
from transformers import T5Config, T5ForConditionalGeneration

random.seed(8)
torch.manual_seed(8)
PAD, EOS, BASE_VOCAB = 0, 1, 60
added_tokens = {"<fix>": 60, "<formal>": 61}


def make_pair():
    clean = [random.randrange(3, BASE_VOCAB) for _ in range(random.randint(5, 11))]
    noisy = [t for t in clean if random.random() > 0.15]
    return {
        "source": torch.tensor([added_tokens["<fix>"], added_tokens["<formal>"], *noisy, EOS]),
        "target": torch.tensor([*clean, EOS]),
    }


def collate(rows):
    source = pad_sequence([r["source"] for r in rows], batch_first=True, padding_value=PAD)
    target = pad_sequence([r["target"] for r in rows], batch_first=True, padding_value=-100)
    return {"source": source, "target": target}


def build_model():
    config = T5Config(
        vocab_size=BASE_VOCAB,
        d_model=24,
        d_kv=8,
        d_ff=32,
        num_layers=1,
        num_heads=2,
        decoder_start_token_id=PAD,
    )
    model = T5ForConditionalGeneration(config)
    model.resize_token_embeddings(BASE_VOCAB + len(added_tokens), mean_resizing=False)
    return model


def train(model, loader, accumulate=2):
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4)
    model.train()
    for step, batch in enumerate(loader, 1):
        source, target = batch["source"], batch["target"]
        out = model(input_ids=source, attention_mask=source != PAD, labels=target)
        logits = out.logits
        loss = F.cross_entropy(logits.flatten(0, 1), target.flatten(), label_smoothing=0.1)
        (loss / accumulate).backward()
        if step % accumulate == 0:
            optimizer.step()
            optimizer.zero_grad()


def main():
    pairs = [make_pair() for _ in range(16)]
    model = build_model()
    train(model, DataLoader(pairs, batch_size=4, collate_fn=collate))
    model.eval()
    print(model.generate(pairs[0]["source"][None], max_new_tokens=5))


if __name__ == "__main__":
    main()
