import numpy as np
import pandas as pd
import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(1)
rng = np.random.default_rng(1)
BATCH_SIZE, NFOLDS, N_COMP, HIDDEN = 16, 3, 4, 20


def read_table(n, stores):
    df = pd.DataFrame(rng.poisson(2, (n, 11)), columns=[f"feat_{i}" for i in range(11)])
    return df.assign(store=rng.choice(stores, n), id=np.arange(n))


train, test = read_table(54, ["a", "b", "c", "d"]), read_table(20, ["a", "b", "c"])
train["target"] = [f"Class_{i % 9 + 1}" for i in range(len(train))]
y = torch.tensor(train["target"].str[-1].astype(int).values - 1)
train_x = pd.get_dummies(train.drop(columns=["id", "target"]))
test_x = pd.get_dummies(test.drop(columns=["id"]))
test_x = test_x.reindex(columns=train_x.columns, fill_value=0)
X = torch.tensor(train_x.to_numpy(dtype="float32")).log1p()
X_test = torch.tensor(test_x.to_numpy(dtype="float32")).log1p()

# denoising autoencoder on train + test
encoder = nn.Sequential(nn.Linear(X.shape[1], N_COMP), nn.Tanh())
decoder = nn.Linear(N_COMP, X.shape[1])
dae_opt = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()])
for _ in range(3):
    for part in (X, X_test):
        dae_opt.zero_grad()
        F.mse_loss(decoder(encoder(F.dropout(part, 0.15))), part).backward()
        dae_opt.step()

X = torch.cat([X, encoder(X).detach()], dim=1)
X_test = torch.cat([X_test, encoder(X_test).detach()], dim=1)
num_features = X.shape[1]


def run_training(fold):
    kfold = torch.arange(len(X)) % NFOLDS
    x_train, y_train = X[kfold != fold], y[kfold != fold]
    x_valid, y_valid = X[kfold == fold], y[kfold == fold]
    model = nn.Sequential(nn.Linear(num_features, HIDDEN), nn.PReLU(), nn.Linear(HIDDEN, 9))
    optimizer = torch.optim.Adam(model.parameters(), lr=1e-2)
    for _ in range(2):
        for i in range(0, len(x_train), BATCH_SIZE):
            optimizer.zero_grad()
            outputs = model(x_train[i : i + BATCH_SIZE])
            loss = F.cross_entropy(outputs, y_train[i : i + BATCH_SIZE])
            loss.backward()
            optimizer.step()
    model.eval()
    with torch.no_grad():
        print(fold, F.cross_entropy(model(x_valid), y_valid).item())
        return model(x_valid).softmax(1), model(X_test).softmax(1)


results = [run_training(fold) for fold in range(NFOLDS)]
oof = torch.cat([r[0] for r in results])
predictions = torch.stack([r[1] for r in results]).mean(0)
print(oof.shape, pd.DataFrame(predictions.numpy()).shape)
