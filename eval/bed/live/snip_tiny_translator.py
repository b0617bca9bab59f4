import torch
import torch.nn as nn

torch.manual_seed(31)
SRC_VOCAB, TRG_VOCAB, HID = 20, 35, 12
pairs = [([4, 9, 17], [1, 30, 8, 22, 2]), ([5, 19, 3, 7], [1, 12, 34, 2])]

src_emb = nn.Embedding(SRC_VOCAB, 8)
trg_emb = nn.Embedding(TRG_VOCAB, 8)
encoder, decoder = nn.GRU(8, HID), nn.GRU(8, HID)
fc_out = nn.Linear(HID, TRG_VOCAB)
modules = nn.ModuleList([src_emb, trg_emb, encoder, decoder, fc_out])
optimizer = torch.optim.Adam(modules.parameters())
criterion = nn.CrossEntropyLoss()

for source, translation in pairs:
    src, trg = torch.tensor(source)[:, None], torch.tensor(translation)[:, None]
    optimizer.zero_grad()
    _, hidden = encoder(src_emb(src))
    loss = 0
    for t in range(len(trg) - 1):
        out, hidden = decoder(trg_emb(trg[t : t + 1]), hidden)
        loss += criterion(fc_out(out[0]), trg[t + 1])
    loss.backward()
    optimizer.step()
