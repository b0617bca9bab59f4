import random

import torch
from torch import nn

random.seed(5)
torch.manual_seed(5)
SRC_VOCAB, TRG_VOCAB, EMB_DIM, HID_DIM = 120, 150, 32, 64
src = torch.randint(2, SRC_VOCAB, (12, 16))
trg = torch.randint(2, TRG_VOCAB, (9, 16))


class Encoder(nn.Module):
    def __init__(self, input_dim):
        super().__init__()
        self.embed = nn.Embedding(input_dim, EMB_DIM)
        self.gru = nn.GRU(EMB_DIM, HID_DIM, bidirectional=True)

    def forward(self, source):
        outputs, hidden = self.gru(self.embed(source))
        return outputs[:, :, :HID_DIM] + outputs[:, :, HID_DIM:], hidden.sum(0, keepdim=True)


class AttnDecoder(nn.Module):
    def __init__(self, output_dim):
        super().__init__()
        self.embed = nn.Embedding(output_dim, EMB_DIM)
        self.gru = nn.GRU(EMB_DIM + HID_DIM, HID_DIM)
        self.out = nn.Linear(HID_DIM, output_dim)

    def forward(self, token, hidden, memory):
        embedded = self.embed(token.unsqueeze(0))
        memory = memory.permute(1, 0, 2)
        energy = torch.bmm(hidden.permute(1, 0, 2), memory.transpose(1, 2))
        weights = torch.softmax(energy, dim=2)
        context = torch.bmm(weights, memory).permute(1, 0, 2)
        output, hidden = self.gru(torch.cat((embedded, context), dim=2), hidden)
        return self.out(output.squeeze(0)), hidden


class Seq2Seq(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = Encoder(SRC_VOCAB)
        self.decoder = AttnDecoder(TRG_VOCAB)

    def forward(self, source, target, teacher_forcing=0.5):
        trg_len, batch = target.shape
        logits = torch.zeros(trg_len, batch, TRG_VOCAB)
        memory, hidden = self.encoder(source)
        token = target[0]
        for t in range(1, trg_len):
            step, hidden = self.decoder(token, hidden, memory)
            logits[t] = step
            token = target[t] if random.random() < teacher_forcing else step.argmax(1)
        return logits


model = Seq2Seq()
optimizer = torch.optim.Adam(model.parameters())
criterion = nn.CrossEntropyLoss(ignore_index=0)
for _ in range(2):
    optimizer.zero_grad()
    result = model(src, trg)
    loss = criterion(result[1:].flatten(0, 1), trg[1:].flatten())
    loss.backward()
    optimizer.step()

with torch.no_grad():
    translation = model(src[:, :1], trg[:, :1], teacher_forcing=0)
print(translation.argmax(2).flatten().tolist())
