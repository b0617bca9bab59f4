import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(5)
FINDINGS = ["normal", "bacterial", "viral"]
model = nn.Sequential(
    nn.Conv2d(3, 8, 3, padding=1),
    nn.ReLU(),
    nn.Conv2d(8, 20, 3, stride=2, padding=1),
    nn.AdaptiveAvgPool2d(1),
    nn.Flatten(),
    nn.Linear(20, len(FINDINGS)),
).eval()


class GradCAM:
    def __init__(self, net, layer):
        self.net = net
        layer.register_forward_hook(self.save)

    def save(self, module, args, output):
        self.activations = output

    def __call__(self, image, classes):
        scores = self.net(image)
        maps = []
        for c in classes:
            (grads,) = torch.autograd.grad(scores[0, c], self.activations, retain_graph=True)
            weights = grads.mean((2, 3), keepdim=True)
            maps.append(F.relu((weights * self.activations).sum(1))[0].detach())
        return torch.stack(maps)


def pgd(net, image, label, eps=0.03, steps=3):
    adv = image.clone()
    for _ in range(steps):
        adv.requires_grad_(True)
        output = net(adv)
        loss = F.cross_entropy(output, label)
        loss.backward()
        adv = adv + 0.01 * adv.grad.sign()
        adv = (image + (adv - image).clamp(-eps, eps)).detach()
    return adv


def evaluate(scans, labels):
    cam = GradCAM(model, model[2])
    for i, scan in enumerate(scans):
        image = scan.repeat(3, 1, 1).unsqueeze(0)
        heat = cam(image, range(len(FINDINGS)))
        adv = pgd(model, image, labels[i : i + 1])
        print(heat.amax((1, 2)), FINDINGS[model(adv).argmax()])


evaluate(torch.rand(4, 1, 28, 28), torch.tensor([0, 2, 1, 1]))
