import torch
import torch.nn.functional as F
from torch.nn.utils.rnn import pad_sequence
from transformers import WhisperConfig, WhisperForConditionalGeneration

torch.manual_seed(11)
N_MELS, N_FRAMES = 8, 40
config = WhisperConfig(
    vocab_size=50,
    num_mel_bins=8,
    d_model=16,
    encoder_layers=1,
    decoder_layers=1,
    encoder_attention_heads=2,
    decoder_attention_heads=2,
    encoder_ffn_dim=32,
    decoder_ffn_dim=32,
    max_source_positions=20,
    max_target_positions=16,
    pad_token_id=0,
    bos_token_id=1,
    eos_token_id=2,
    decoder_start_token_id=1,
)
model = WhisperForConditionalGeneration(config)
dataset = [
    {"input_features": torch.randn(N_MELS, frames), "labels": torch.randint(3, 50, (n,))}
    for frames, n in [(31, 5), (40, 9), (22, 4), (36, 7)]
]


def data_collator(features):
    mels = [f["input_features"] for f in features]
    mels = [F.pad(m, (0, N_FRAMES - m.shape[-1])) for m in mels]
    labels = pad_sequence([f["labels"] for f in features], batch_first=True, padding_value=-100)
    return {"input_features": torch.stack(mels), "labels": labels}


model.freeze_encoder()
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4)
loader = torch.utils.data.DataLoader(dataset, batch_size=2, collate_fn=data_collator)
model.train()
for batch in loader:
    loss = model(**batch).loss
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    print(round(loss.item(), 3))
