import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(4)
LINES = ["the moon is low", "a cold wind blows tonight", "the river runs", "snow is on the hill"]
words = sorted({w for line in LINES for w in line.split()})
word2id = {w: i + 1 for i, w in enumerate(words)}
VOCAB = len(word2id) + 1
START, MAX_LEN = 0, 5


def encode(line):
    ids = [word2id[w] for w in line.split()]
    return torch.tensor(ids + [0] * (MAX_LEN - len(ids)))


class Generator(nn.Module):
    def __init__(self):
        super().__init__()
        self.emb = nn.Embedding(VOCAB, 10)
        self.gru = nn.GRU(10, 14, batch_first=True)
        self.out = nn.Linear(14, VOCAB)

    def forward(self, x, h=None):
        y, h = self.gru(self.emb(x), h)
        return self.out(y), h

    def sample(self, n):
        token, h, tokens, log_probs = torch.full((n, 1), START), None, [], []
        for _ in range(MAX_LEN):
            logits, h = self(token, h)
            dist = torch.distributions.Categorical(logits=logits)
            token = dist.sample()
            tokens.append(token)
            log_probs.append(dist.log_prob(token))
        return torch.cat(tokens, 1), torch.cat(log_probs, 1)


class Discriminator(nn.Module):
    def __init__(self, vocab_size):
        super().__init__()
        self.emb = nn.Embedding(vocab_size, 12)
        self.convs = nn.ModuleList(nn.Conv1d(12, 6, k) for k in (2, 3))
        self.fc = nn.Linear(6 * 2, 2)

    def forward(self, x):
        x = self.emb(x).transpose(1, 2)
        return self.fc(torch.cat([conv(x).relu().amax(2) for conv in self.convs], 1))


gen, dis = Generator(), Discriminator(VOCAB)
gen_opt, dis_opt = torch.optim.Adam(gen.parameters()), torch.optim.Adam(dis.parameters())
real = torch.stack([encode(line) for line in LINES])

logits, _ = gen(F.pad(real[:, :-1], (1, 0), value=START))
F.cross_entropy(logits.reshape(-1, VOCAB), real.reshape(-1)).backward()
gen_opt.step()

for _ in range(2):
    fake, log_probs = gen.sample(4)
    labels = torch.tensor([1] * len(real) + [0] * len(fake))
    dis_opt.zero_grad()
    F.cross_entropy(dis(torch.cat([real, fake])), labels).backward()
    dis_opt.step()

    reward = dis(fake).softmax(1)[:, 1:].detach()
    pg_loss = -(log_probs * reward).mean()
    gen_opt.zero_grad()
    pg_loss.backward()
    gen_opt.step()
