import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from transformers import BartConfig, BartForConditionalGeneration

torch.manual_seed(6)
PAD, VOCAB = 1, 60
articles = [torch.randint(4, VOCAB, (n,)).tolist() for n in (30, 14, 41, 22, 18, 27)]
summaries = [article[:: len(article) // 5] for article in articles]


def fit_length(ids, length):
    return torch.tensor((ids + [PAD] * length)[:length])


class Minutes(Dataset):
    def __init__(self, source_len, target_len):
        self.source_len, self.target_len = source_len, target_len

    def __len__(self):
        return len(articles)

    def __getitem__(self, i):
        source = fit_length(articles[i], self.source_len)
        target = fit_length(summaries[i], self.target_len)
        return {"source": source, "target": target}


config = BartConfig(
    vocab_size=VOCAB,
    d_model=16,
    encoder_layers=1,
    decoder_layers=1,
    encoder_attention_heads=2,
    decoder_attention_heads=2,
    encoder_ffn_dim=32,
    decoder_ffn_dim=32,
    max_position_embeddings=32,
)
model = BartForConditionalGeneration(config)
salience = nn.Linear(config.d_model, 1)
optimizer = torch.optim.AdamW([*model.parameters(), *salience.parameters()], lr=1e-3)
for batch in DataLoader(Minutes(source_len=24, target_len=9), batch_size=3):
    source, target = batch["source"], batch["target"]
    labels = target.masked_fill(target == PAD, -100)
    out = model(input_ids=source, attention_mask=source != PAD, labels=labels)
    copied = (source[:, :, None] == target[:, None]).any(2).float()
    scores = salience(out.encoder_last_hidden_state).squeeze(2)
    extract_loss = nn.functional.binary_cross_entropy_with_logits(scores, copied)
    loss = out.loss + 0.5 * extract_loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

model.eval()
print(model.generate(source[:1], min_new_tokens=6, max_new_tokens=6))
