import torch
import torch.nn.functional as F
from torch import nn
from transformers import GPT2Config, GPT2LMHeadModel

torch.manual_seed(44)
PREFIX, N_MELS, N_SCENES = 3, 20, 4
vocab = {f"w{i}": i for i in range(40)}
lm = GPT2LMHeadModel(GPT2Config(vocab_size=40, n_positions=16, n_embd=16, n_layer=1, n_head=2))
vocab["[PAD]"] = len(vocab)
lm.resize_token_embeddings(len(vocab))
recordings = [
    (torch.randn(frames, N_MELS), torch.randint(0, 40, (length,)), i % N_SCENES)
    for i, (frames, length) in enumerate([(30, 6), (42, 9), (36, 19), (33, 7), (50, 8), (31, 5)])
]


def make_batch(items, max_words=10):
    mels = torch.stack([mel[:30] for mel, _, _ in items])
    texts = [text[:max_words] for _, text, _ in items]
    tokens = nn.utils.rnn.pad_sequence(texts, batch_first=True, padding_value=vocab["[PAD]"])
    return mels, tokens, torch.tensor([scene for _, _, scene in items])


class Describer(nn.Module):
    def __init__(self, lm, audio_dim=24):
        super().__init__()
        self.lm = lm
        self.encoder = nn.Sequential(nn.Conv1d(N_MELS, audio_dim, 5), nn.GELU())
        self.mapper = nn.Linear(audio_dim, PREFIX * lm.config.n_embd)
        self.scene_head = nn.Linear(audio_dim, N_SCENES)

    def forward(self, mels, tokens):
        audio = self.encoder(mels.permute(0, 2, 1)).mean(-1)
        prefix = self.mapper(audio).view(len(mels), PREFIX, -1)
        inputs = torch.cat([prefix, self.lm.transformer.wte(tokens)], dim=1)
        logits = self.lm(inputs_embeds=inputs).logits
        return logits[:, PREFIX - 1 : -1], self.scene_head(audio)


def compute_loss(model, batch):
    mels, tokens, scenes = batch
    word_logits, scene_logits = model(mels, tokens)
    targets = tokens.masked_fill(tokens == vocab["[PAD]"], -100)
    caption_loss = F.cross_entropy(word_logits.flatten(0, 1), targets.flatten())
    return caption_loss + 0.2 * F.cross_entropy(scene_logits, scenes)


def fit(model, epochs):
    model.lm.requires_grad_(False)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    for epoch in range(epochs):
        for i in range(0, len(recordings), 3):
            loss = compute_loss(model, make_batch(recordings[i : i + 3]))
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        print(epoch, loss.item())


fit(Describer(lm), epochs=2)
