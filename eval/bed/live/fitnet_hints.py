import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset

torch.manual_seed(21)
NUM_CLASSES = 20
train_set = TensorDataset(torch.randn(40, 3, 12, 12), torch.arange(40) % NUM_CLASSES)
train_loader = DataLoader(train_set, batch_size=16, shuffle=True)


class ConvNet(nn.Module):
    def __init__(self, width, num_classes=10):
        super().__init__()
        self.stem = nn.Conv2d(3, width, 3, padding=1)
        self.block = nn.Conv2d(width, 2 * width, 3, padding=1)
        self.fc = nn.Linear(2 * width * 3 * 3, num_classes)

    def forward(self, x):
        feat = F.relu(self.block(F.max_pool2d(F.relu(self.stem(x)), 2)))
        return self.fc(torch.flatten(F.max_pool2d(feat, 2), 1)), feat


class Distiller:
    def __init__(self, teacher, student, temperature=4.0):
        self.teacher, self.student, self.T = teacher.eval(), student, temperature
        self.regressor = nn.Conv2d(student.block.out_channels, teacher.block.out_channels, 1)
        params = [*student.parameters(), *self.regressor.parameters()]
        self.optimizer = torch.optim.SGD(params, lr=0.05)

    def fit(self, loader, epochs):
        for _ in range(epochs):
            for data, target in loader:
                with torch.no_grad():
                    t_logits, t_feat = self.teacher(data)
                s_logits, s_feat = self.student(data)
                hard = F.cross_entropy(s_logits, target)
                soft = F.cross_entropy(s_logits / self.T, F.softmax(t_logits / self.T, dim=1))
                hint = F.mse_loss(self.regressor(s_feat), t_feat)
                loss = 0.3 * hard + 0.7 * soft + hint
                self.optimizer.zero_grad()
                loss.backward()
                self.optimizer.step()
        return self


teacher = ConvNet(12, num_classes=NUM_CLASSES)
teacher_opt = torch.optim.SGD(teacher.parameters(), lr=0.05)
for inputs, labels in train_loader:
    outputs, _ = teacher(inputs)
    teacher_opt.zero_grad()
    F.cross_entropy(outputs, labels).backward()
    teacher_opt.step()

student = ConvNet(4, num_classes=NUM_CLASSES)
Distiller(teacher, student).fit(train_loader, epochs=2)
