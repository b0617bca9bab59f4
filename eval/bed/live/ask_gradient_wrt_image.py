import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(16)
model = nn.Sequential(nn.Conv2d(1, 4, 3), nn.ReLU(), nn.Flatten(), nn.Linear(4 * 10 * 10, 10))
model.eval().requires_grad_(False)
test_images = torch.rand(5, 12, 12)
test_labels = torch.tensor([7, 2, 1, 0, 4])


def saliency(image, classes):
    image = image.clone().requires_grad_()
    scores = model(image)
    maps = []
    for c in classes:
        (grad,) = torch.autograd.grad(scores[0, c], image, retain_graph=True)
        maps.append(grad.abs())
    return maps


def fgsm(data, target, epsilon):
    data = data.clone()
    data.requires_grad = True
    loss = F.cross_entropy(model(data), target)
    loss.backward()
    return (data + epsilon * data.grad.sign()).clamp(0, 1).detach()


batch = test_images.unsqueeze(1)
adversarial = fgsm(batch, test_labels, 0.1)
print(model(adversarial).argmax(1))
print(len(saliency(adversarial[:1], [7, 2])))
