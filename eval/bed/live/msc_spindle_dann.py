import torch
import torch.nn as nn
from torch.autograd import Function
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(8)
batch_size = 8
signal_length = 64
wear_states = ["sharp", "worn", "chipped"]


class ReverseLayerF(Function):
    @staticmethod
    def forward(ctx, x, alpha):
        ctx.alpha = alpha
        return x.view_as(x)

    @staticmethod
    def backward(ctx, grad_output):
        return -ctx.alpha * grad_output, None


class CNNModel(nn.Module):
    def __init__(self):
        super().__init__()
        self.feature = nn.Sequential(
            nn.Conv1d(1, 6, 5), nn.MaxPool1d(2), nn.ReLU(), nn.Conv1d(6, 10, 5), nn.MaxPool1d(2)
        )
        self.class_classifier = nn.Sequential(nn.Linear(130, 20), nn.ReLU(), nn.Linear(20, 3))
        self.domain_classifier = nn.Sequential(nn.Linear(130, 12), nn.ReLU(), nn.Linear(12, 2))

    def forward(self, input_data, alpha):
        feature = self.feature(input_data.unsqueeze(1))
        feature = feature.view(feature.size(0), -1)
        reverse_feature = ReverseLayerF.apply(feature, alpha)
        return self.class_classifier(feature), self.domain_classifier(reverse_feature)


def machine(n, gain):
    signals = gain * torch.randn(n, signal_length)
    dataset = TensorDataset(signals, torch.arange(n) % len(wear_states))
    return DataLoader(dataset, batch_size=batch_size, shuffle=True)


dataloader_source, dataloader_target = machine(24, 1.0), machine(21, 1.6)
my_net = CNNModel()
optimizer = torch.optim.Adam(my_net.parameters(), lr=1e-3)
loss_class, loss_domain = nn.CrossEntropyLoss(), nn.CrossEntropyLoss()

for epoch in range(2):
    alpha = 0.1 + epoch / 2
    for (s_sig, s_label), (t_sig, _) in zip(dataloader_source, dataloader_target, strict=False):
        my_net.zero_grad()
        class_output, domain_output = my_net(s_sig, alpha)
        err_s_label = loss_class(class_output, s_label)
        err_s_domain = loss_domain(domain_output, torch.zeros(len(s_sig)).long())
        _, domain_output = my_net(t_sig, alpha)
        err_t_domain = loss_domain(domain_output, torch.ones(len(t_sig)).long())
        err = err_t_domain + err_s_domain + err_s_label
        err.backward()
        optimizer.step()
    print(f"epoch {epoch}, err_s_label {err_s_label.item():.3f}")
