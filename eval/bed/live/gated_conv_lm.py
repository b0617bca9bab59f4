from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.data import DataLoader


@dataclass
class Config:
    emb: int = 24
    width: int = 32
    kernel: int = 3
    depth: int = 2
    context: int = 16
    batch: int = 6


class GatedBlock(nn.Module):
    def __init__(self, c_in, c_out, kernel):
        super().__init__()
        self.left = kernel - 1
        self.conv = nn.Conv1d(c_in, 2 * c_out, kernel)

    def forward(self, x):
        return F.glu(self.conv(F.pad(x, (self.left, 0))), dim=1)


class GatedLM(nn.Module):
    def __init__(self, cfg, n_symbols):
        super().__init__()
        self.embed = nn.Embedding(n_symbols, cfg.emb)
        blocks = [GatedBlock(cfg.emb, cfg.width, cfg.kernel)]
        blocks += [GatedBlock(cfg.width, cfg.width, cfg.kernel) for _ in range(cfg.depth)]
        self.blocks = nn.Sequential(*blocks)
        self.decoder = nn.Linear(cfg.width, n_symbols)

    def forward(self, ids):
        h = self.blocks(self.embed(ids).transpose(1, 2))
        return self.decoder(h.transpose(1, 2))


def main():
    torch.manual_seed(0)
    cfg = Config()
    text = "Le café ferme à minuit, et l’été s’achève sans bruit. " * 5
    data = torch.tensor(list(text.encode("utf-8")))
    starts = range(0, len(data) - cfg.context, cfg.context)
    chunks = [data[i : i + cfg.context + 1] for i in starts]
    model, teacher = GatedLM(cfg, 256), GatedLM(cfg, 256)
    teacher.load_state_dict(model.state_dict())
    teacher.requires_grad_(False)
    opt = torch.optim.AdamW(model.parameters(), lr=2e-3)
    for step, chunk in enumerate(DataLoader(chunks, batch_size=cfg.batch, shuffle=True)):
        inputs, targets = chunk[:, :-1], chunk[:, 1:]
        logits = model(inputs)
        nll = F.cross_entropy(logits.flatten(0, 1), targets.flatten())
        consistency = F.mse_loss(logits, teacher(inputs))
        opt.zero_grad()
        (nll + 0.1 * consistency).backward()
        opt.step()
        for slow, fast in zip(teacher.parameters(), model.parameters(), strict=True):
            slow.lerp_(fast.detach(), 0.01)
        print(f"step {step} ppl {nll.exp().item():.1f}")


if __name__ == "__main__":
    main()
