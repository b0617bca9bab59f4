import torch
import torch.nn as nn
import torch.nn.functional as F

torch.manual_seed(31)
TRACKS, FRAMES, CHUNK = 3, 18, 6
faces = torch.rand(TRACKS, FRAMES, 1, 12, 12)
mfcc = torch.randn(TRACKS, FRAMES * 4, 13)
speaking = torch.randint(0, 3, (TRACKS, FRAMES))
seat = torch.tensor([0, 2, 3])


class AudioVisualNet(nn.Module):
    def __init__(self, n_seats=4, n_states=3):
        super().__init__()
        self.visual = nn.Conv3d(1, 4, (3, 5, 5), stride=(1, 2, 2), padding=(1, 0, 0))
        self.visual_fc = nn.Linear(4 * 4 * 4, 16)
        self.audio = nn.Conv1d(13, 16, kernel_size=4, stride=4)
        self.seat = nn.Embedding(n_seats, 16)
        self.position = nn.Embedding(CHUNK, 16)
        self.gru = nn.GRU(32, 20, batch_first=True)
        self.head = nn.Linear(20, n_states)

    def forward(self, video, sound, seats, steps, state):
        v = F.relu(self.visual(video.transpose(1, 2)))
        v = self.visual_fc(v.transpose(1, 2).flatten(2))
        v = v + self.seat(seats).unsqueeze(1) + self.position(steps)
        a = F.relu(self.audio(sound.transpose(1, 2))).transpose(1, 2)
        out, state = self.gru(torch.cat([v, a], dim=2), state)
        return self.head(out), state


class Engine:
    def __init__(self, net):
        self.net = net
        self.optim = torch.optim.RMSprop(net.parameters(), lr=1e-3)
        self.state = None

    def train_chunk(self, start):
        stop = start + CHUNK
        video, sound = faces[:, start:stop], mfcc[:, 4 * start : 4 * stop]
        steps = torch.arange(CHUNK)
        scores, state = self.net(video, sound, seat, steps, self.state)
        self.state = state.detach()
        labels = speaking[:, start:stop].reshape(-1)
        loss = F.cross_entropy(scores.reshape(-1, scores.size(-1)), labels)
        self.optim.zero_grad()
        loss.backward()
        self.optim.step()
        return loss.item()

    def train_epoch(self):
        self.state = None
        return [self.train_chunk(start) for start in range(0, FRAMES, CHUNK)]


engine = Engine(AudioVisualNet())
for epoch in range(2):
    print("epoch", epoch, engine.train_epoch())
