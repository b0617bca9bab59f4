import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(30)
teacher = nn.Sequential(nn.Linear(12, 32), nn.ReLU(), nn.Linear(32, 4)).eval()
student = nn.Linear(12, 4)
optimizer = torch.optim.SGD(student.parameters(), lr=0.1)

x = torch.randn(18, 12)
one_hot = torch.eye(4)[torch.arange(18) % 4]
with torch.no_grad():
    soft_targets = F.softmax(teacher(x) / 2, dim=1)

for epoch in range(3):
    logits = student(x)
    hard = F.cross_entropy(logits, one_hot.argmax(1))
    soft = F.kl_div(F.log_softmax(logits / 2, dim=1), soft_targets, reduction="batchmean")
    loss = 0.5 * hard + 0.5 * soft
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(epoch, loss.item())
