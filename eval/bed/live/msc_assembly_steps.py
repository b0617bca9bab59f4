import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

np.random.seed(15)
torch.manual_seed(15)
features_dim, num_f_maps, sample_rate, bz = 20, 8, 2, 2
actions_dict = {"background": 0, "pick": 1, "align": 2, "screw": 3, "inspect": 4}
num_classes = len(actions_dict)
videos = [
    (np.random.randn(n, 20).astype("float32"), np.random.choice(list(actions_dict), n))
    for n in (36, 50, 44, 28)
]


def next_batch(batch):
    inputs, targets = [], []
    for features, content in batch:
        features = torch.from_numpy(features.T)
        classes = torch.tensor([actions_dict[name] for name in content])
        inputs.append(features[:, ::sample_rate])
        targets.append(classes[::sample_rate])
    longest = max(len(t) for t in targets)
    inputs = [F.pad(x, (0, longest - x.shape[1])) for x in inputs]
    targets = [F.pad(t, (0, longest - len(t)), value=-100) for t in targets]
    return torch.stack(inputs), torch.stack(targets)


class SingleStageModel(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.conv_1x1 = nn.Conv1d(dim, num_f_maps, 1)
        self.layers = nn.ModuleList(
            nn.Conv1d(num_f_maps, num_f_maps, 3, padding=2**i, dilation=2**i) for i in range(2)
        )
        self.conv_out = nn.Conv1d(num_f_maps, num_classes, 1)

    def forward(self, x):
        out = self.conv_1x1(x)
        for layer in self.layers:
            out = out + F.relu(layer(out))
        return self.conv_out(out)


stages = nn.ModuleList([SingleStageModel(features_dim), SingleStageModel(num_classes)])
ce = nn.CrossEntropyLoss(ignore_index=-100)
optimizer = torch.optim.Adam(stages.parameters(), lr=0.0005)
for start in range(0, len(videos), bz):
    batch_input, batch_target = next_batch(videos[start : start + bz])
    optimizer.zero_grad()
    predictions = [stages[0](batch_input)]
    predictions.append(stages[1](F.softmax(predictions[0], dim=1)))
    loss = 0
    for p in predictions:
        loss += ce(p.transpose(2, 1).reshape(-1, num_classes), batch_target.view(-1))
    loss.backward()
    optimizer.step()
