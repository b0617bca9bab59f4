import torch
import torch.nn as nn

torch.manual_seed(9)
SOS_token, EOS_token, MAX_LENGTH, hidden_size = 0, 1, 6, 16
pairs = [
    ("dydh da", "good day to you"),
    ("meur ras", "thank you very much"),
    ("nos da", "sleep well tonight"),
    ("da yw genev te", "i like tea"),
]


class Lang:
    def __init__(self, sentences):
        words = sorted({word for sentence in sentences for word in sentence.split()})
        self.word2index = {word: i + 2 for i, word in enumerate(words)}
        self.n_words = len(self.word2index) + 2

    def to_tensor(self, sentence):
        ids = [self.word2index[word] for word in sentence.split()] + [EOS_token]
        ids += [EOS_token] * (MAX_LENGTH - len(ids))
        return torch.tensor(ids)


class EncoderRNN(nn.Module):
    def __init__(self, input_size):
        super().__init__()
        self.embedding = nn.Embedding(input_size, hidden_size)
        self.gru = nn.GRU(hidden_size, hidden_size, batch_first=True)

    def forward(self, source):
        return self.gru(self.embedding(source))


class AttnDecoderRNN(nn.Module):
    def __init__(self, output_size):
        super().__init__()
        self.embedding = nn.Embedding(output_size, hidden_size)
        self.gru = nn.GRU(hidden_size, hidden_size, batch_first=True)
        self.out = nn.Linear(2 * hidden_size, output_size)

    def forward(self, token, hidden, encoder_outputs):
        state, hidden = self.gru(self.embedding(token), hidden)
        context = (state @ encoder_outputs.mT).softmax(-1) @ encoder_outputs
        return self.out(torch.cat([state, context], -1)).squeeze(1), hidden


input_lang, output_lang = Lang([p[0] for p in pairs]), Lang([p[1] for p in pairs])
data = [(input_lang.to_tensor(a), output_lang.to_tensor(b)) for a, b in pairs]
dataloader = torch.utils.data.DataLoader(data, batch_size=2)
encoder = EncoderRNN(input_lang.n_words)
decoder = AttnDecoderRNN(output_lang.n_words)
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
criterion = nn.CrossEntropyLoss()

for epoch in range(2):
    for input_tensor, target_tensor in dataloader:
        optimizer.zero_grad()
        loss = 0
        encoder_outputs, hidden = encoder(input_tensor)
        token = torch.full((len(input_tensor), 1), SOS_token)
        for di in range(MAX_LENGTH):
            output, hidden = decoder(token, hidden, encoder_outputs)
            loss += criterion(output, target_tensor[:, di])
            token = target_tensor[:, di : di + 1]
        loss.backward()
        optimizer.step()
    print(epoch, loss.item() / MAX_LENGTH)
