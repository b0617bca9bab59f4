import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(2021)
rng = np.random.default_rng(2021)
N_TRAIN, N_TEST, N_CLASSES = 45, 18, 7
cover_type = rng.permutation(np.arange(N_TRAIN) % 7 + 1)
y_true = torch.tensor(cover_type - 1)
fold_ids = np.arange(N_TRAIN) % 4
MODELS = ["lgbm", "xgb", "catboost"]


def load_predictions(n):
    return torch.tensor(rng.dirichlet(np.ones(N_CLASSES), n), dtype=torch.float32)


oof_dict = {name: load_predictions(N_TRAIN) for name in MODELS}
test_dict = {name: load_predictions(N_TEST) for name in MODELS}
oof = torch.stack(list(oof_dict.values()), dim=1)
test_preds = torch.stack(list(test_dict.values()), dim=1)

# %% weighted average
raw_weights = torch.zeros(len(MODELS), requires_grad=True)
opt = torch.optim.Adam([raw_weights], lr=0.05)
for _ in range(10):
    weights = raw_weights.softmax(0)
    blend = (oof * weights[None, :, None]).sum(1)
    score = F.nll_loss(blend.clamp(1e-15).log(), y_true)
    opt.zero_grad()
    score.backward()
    opt.step()
print("blend CV", score.item())


# %% second level model
class Stacker(nn.Module):
    def __init__(self, n_models):
        super().__init__()
        self.mix = nn.Conv1d(n_models, 8, kernel_size=1)
        self.out = nn.Linear(8 * N_CLASSES, N_CLASSES)

    def forward(self, x):
        return self.out(self.mix(x.log()).relu().flatten(1))


submission = torch.zeros(N_TEST, N_CLASSES)
for fold in range(4):
    trn_idx, val_idx = np.where(fold_ids != fold)[0], np.where(fold_ids == fold)[0]
    stacker = Stacker(len(MODELS))
    optimizer = torch.optim.SGD(stacker.parameters(), lr=0.01)
    for _ in range(3):
        optimizer.zero_grad()
        loss = F.cross_entropy(stacker(oof[trn_idx]), y_true[trn_idx])
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        print(fold, F.cross_entropy(stacker(oof[val_idx]), y_true[val_idx]).item())
        submission += stacker(test_preds).softmax(1) / 4
print(submission.argmax(1) + 1)
