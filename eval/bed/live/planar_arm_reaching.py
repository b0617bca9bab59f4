import numpy as np
import torch
import torch.nn as nn

torch.manual_seed(4)
np.random.seed(4)
LINKS = torch.tensor([0.5, 0.4, 0.2])
DOF = 3


def forward_kinematics(q):
    theta = q.cumsum(-1)
    x = (LINKS * torch.cos(theta)).sum(-1)
    y = (LINKS * torch.sin(theta)).sum(-1)
    return torch.stack([x, y], dim=-1)


class IKNet(nn.Module):
    """Goal position and present joint angles in; joint angles and elbow side out."""

    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(2 + DOF, 32), nn.Tanh())
        self.joints = nn.Linear(32, DOF)
        self.elbow = nn.Linear(32, 2)

    def forward(self, goal, q_now):
        h = self.body(torch.cat([goal, q_now], dim=-1))
        return self.joints(h), self.elbow(h)


q_data = torch.tensor(np.random.uniform(-1.5, 1.5, (48, DOF)), dtype=torch.float32)
goals = forward_kinematics(q_data)
q_start = q_data + 0.2 * torch.randn_like(q_data)
elbow_up = (q_data[:, 1] > 0).long()

net = IKNet()
optimizer = torch.optim.Adam(net.parameters(), lr=3e-3)
for _epoch in range(3):
    for rows in torch.arange(48).split(16):
        q, side = net(goals[rows], q_start[rows])
        reach = ((forward_kinematics(q) - goals[rows]) ** 2).sum(1).mean()
        loss = reach + 0.1 * nn.functional.cross_entropy(side, elbow_up[rows])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

# polish the network's guess by Jacobian transpose steps
target = torch.tensor([0.6, 0.4])
with torch.no_grad():
    guess, _ = net(target[None], torch.zeros(1, DOF))
angles = guess[0]
trajectory = [angles]
for _ in range(5):
    angles = angles.detach().requires_grad_()
    tip = forward_kinematics(angles)
    J = torch.stack([torch.autograd.grad(c, angles, retain_graph=True)[0] for c in tip])
    step = J.T @ (target - tip).unsqueeze(1)
    angles = angles + 0.5 * step.squeeze(1)
    trajectory.append(angles.detach())
print(torch.stack(trajectory))
