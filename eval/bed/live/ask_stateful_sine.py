import torch
from torch import nn
from torch.utils.data import DataLoader

torch.manual_seed(2)
series = torch.sin(torch.linspace(0, 20, 92)).unsqueeze(1)
window = 12
pairs = [(series[i : i + window], series[i + 1 : i + window + 1]) for i in range(80)]
loader = DataLoader(pairs, batch_size=16)


class LSTM(nn.Module):
    def __init__(self, hidden_size=20):
        super().__init__()
        self.hidden_size = hidden_size
        self.lstm = nn.LSTM(1, hidden_size, batch_first=True)
        self.linear = nn.Linear(hidden_size, 1)
        self.hidden_cell = None

    def forward(self, seq):
        out, self.hidden_cell = self.lstm(seq, self.hidden_cell)
        return self.linear(out)


model = LSTM()
loss_function = nn.MSELoss()
optimizer = torch.optim.Adam(model.parameters(), lr=1e-3)
for epoch in range(2):
    for seq, labels in loader:
        optimizer.zero_grad()
        y_pred = model(seq)
        single_loss = loss_function(y_pred, labels)
        single_loss.backward()
        optimizer.step()
        model.hidden_cell = tuple(h.detach() for h in model.hidden_cell)
    print(f"epoch {epoch} loss {single_loss.item():.4f}")
