# In[1]:
import numpy as np
import pandas as pd
import torch
import torch.nn as nn

np.random.seed(1)
torch.manual_seed(1)
df = pd.DataFrame(
    {
        "Pclass": np.random.randint(1, 4, 80),
        "Sex": np.random.choice(["male", "female"], 80),
        "Age": np.random.uniform(1, 70, 80),
        "Embarked": ["S", "C", "Q"] * 20 + ["S", "C"] * 10,
        "Survived": np.random.randint(0, 2, 80),
    }
)
train, test = df[:60], df[60:].drop(columns="Survived")

# In[2]:
features = pd.get_dummies(train.drop(columns="Survived"))
test_features = pd.get_dummies(test)
test_features = test_features.reindex(columns=features.columns, fill_value=0)
X_train = torch.FloatTensor(features.values.astype(float))
X_test = torch.FloatTensor(test_features.values.astype(float))
y_train = torch.LongTensor(train["Survived"].to_numpy(copy=True))
X_train, X_val = X_train[:48], X_train[48:]
y_train, y_val = y_train[:48], y_train[48:]


# In[3]:
class Model(nn.Module):
    def __init__(self, in_features, h1=16, h2=9, out_features=2):
        super().__init__()
        self.fc1 = nn.Linear(in_features, h1)
        self.fc2 = nn.Linear(h1, h2)
        self.out = nn.Linear(h2, out_features)

    def forward(self, x):
        x = torch.relu(self.fc1(x))
        x = torch.relu(self.fc2(x))
        return self.out(x)


model = Model(X_train.shape[1])
criterion = nn.CrossEntropyLoss()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)

# In[4]:
losses = []
for i in range(10):
    y_pred = model(X_train)
    loss = criterion(y_pred, y_train)
    losses.append(loss.item())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"Epoch {i} loss {loss}")

# In[5]:
with torch.no_grad():
    y_eval = model(X_val)
    print(criterion(y_eval, y_val))
    submission = pd.DataFrame({"Survived": model(X_test).argmax(1).numpy()})
print(submission.head())
