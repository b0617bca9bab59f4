import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(9)
EPS, ALPHA = 8 / 255, 2 / 255
raw = torch.randint(0, 256, (20, 16, 16, 3), dtype=torch.uint8)
x_test = raw.permute(0, 3, 1, 2).contiguous().float() / 255
y_test = torch.arange(20) % 10


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 3, padding=1)
        self.conv2 = nn.Conv2d(6, 8, 3, padding=1)
        self.fc = nn.Linear(8 * 4 * 4, 10)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), 2)
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        return self.fc(x.view(-1, 8 * 4 * 4))


def pgd(model, images, labels, steps=3, targeted=False):
    adv = images.clone()
    for _ in range(steps):
        adv = adv.detach().requires_grad_()
        cost = F.cross_entropy(model(adv), labels)
        grad = torch.autograd.grad(-cost if targeted else cost, adv)[0]
        adv = adv + ALPHA * grad.sign()
        adv = (images + (adv - images).clamp(-EPS, EPS)).clamp(0, 1)
    return adv.detach()


def deepfool_distance(model, image, candidates=3):
    x = image.unsqueeze(0).clone().requires_grad_()
    fs = model(x)[0]
    order = fs.argsort(descending=True)[:candidates]
    grads = [torch.autograd.grad(fs[k], x, retain_graph=True)[0] for k in order]
    gaps = [(fs[order[0]] - fs[k]).item() for k in order]
    return min(gaps[i] / (grads[i] - grads[0]).norm().item() for i in range(1, candidates))


def robust_accuracy(model):
    correct = 0
    for x, y in zip(x_test.split(8), y_test.split(8), strict=True):
        correct += (model(pgd(model, x, y)).argmax(1) == y).sum().item()
    return correct / len(x_test)


net = Net().eval()
print("robust accuracy", robust_accuracy(net))
print("margin", deepfool_distance(net, x_test[0]))
wanted = (y_test + 1) % 10
adv_examples = []
for xb, tb in zip(x_test.split(8), wanted.split(8), strict=True):
    adv_examples.append(pgd(net, xb, tb, targeted=True))
adv_examples = torch.cat(adv_examples)
print("success", (net(adv_examples).argmax(1) == wanted).float().mean().item())
