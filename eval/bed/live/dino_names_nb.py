# %% Inventing dinosaur names
import torch
import torch.nn.functional as F

torch.manual_seed(9)
words = ["tyrannosaurus", "stegosaurus", "raptor", "diplodocus", "triceratops", "iguanodon"]
chars = sorted(set("".join(words)))
stoi = {s: i + 1 for i, s in enumerate(chars)}
stoi["."] = 0
itos = {i: s for s, i in stoi.items()}
vocab_size = len(stoi)

# %%
block_size = 3
X, Y = [], []
for w in words:
    context = [0] * block_size
    for ch in w + ".":
        X.append(context)
        Y.append(stoi[ch])
        context = [*context[1:], stoi[ch]]
X, Y = torch.tensor(X), torch.tensor(Y)

# %%
C = torch.nn.Embedding(vocab_size, 10)
W1 = torch.randn(30, 50) * 0.2
b1 = torch.zeros(50)
W2 = torch.randn(50, vocab_size) * 0.01
b2 = torch.zeros(vocab_size)
parameters = [C.weight, W1, b1, W2, b2]
for p in parameters:
    p.requires_grad = True

# %%
for _ in range(20):
    ix = torch.randint(0, X.shape[0], (32,))
    emb = C(X[ix])
    h = torch.tanh(emb.view(emb.shape[0], -1) @ W1 + b1)
    logits = h @ W2 + b2
    loss = F.cross_entropy(logits, Y[ix])
    for p in parameters:
        p.grad = None
    loss.backward()
    for p in parameters:
        p.data += -0.1 * p.grad
print(loss.item())

# %%
out, context = [], [0] * block_size
while len(out) < 12:
    hidden = torch.tanh(C(torch.tensor([context])).view(1, -1) @ W1 + b1)
    nxt = torch.multinomial(F.softmax(hidden @ W2 + b2, dim=1), 1).item()
    context = [*context[1:], nxt]
    out.append(itos[nxt])
print("".join(out))
