import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(28)
model = nn.Sequential(nn.Conv2d(3, 4, 3), nn.ReLU(), nn.Flatten(), nn.Linear(4 * 14 * 14, 5))
model.eval()
model.requires_grad_(False)

frame = torch.randint(0, 256, (16, 16, 3), dtype=torch.uint8).numpy()
img = torch.from_numpy(frame.transpose(2, 0, 1)).float().div(255).unsqueeze(0)
img.requires_grad_()

maps = []
scores = model(img)
for k in range(5):
    img.grad = None
    scores[0, k].backward(retain_graph=True)
    maps.append(img.grad.abs().amax(1))

F.cross_entropy(model(img), torch.tensor([2])).backward()
adversarial = img + 0.01 * img.grad.sign()
print(model(adversarial).argmax().item())
