import glob
import os
import wave

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

COMMANDS = ["yes", "no", "stop", "go"]
CLIP = 2000


class SpeechClips(Dataset):
    def __init__(self, pattern):
        self.paths = sorted(glob.glob(pattern))

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, n):
        with wave.open(self.paths[n]) as audio:
            pcm = np.frombuffer(audio.readframes(CLIP), dtype=np.int16)
        waveform = torch.tensor(pcm) / 32768
        waveform = nn.functional.pad(waveform, (0, CLIP - len(waveform)))
        word = os.path.basename(self.paths[n]).split("_")[0]
        return waveform[None], COMMANDS.index(word)


class Spotter(nn.Module):
    def __init__(self, n_output):
        super().__init__()
        self.front = nn.Sequential(nn.Conv1d(1, 32, 400, stride=160), nn.ReLU())
        self.gru = nn.GRU(32, 48, batch_first=True)
        self.out = nn.Linear(48, n_output)

    def forward(self, wav):
        frames, _ = self.gru(self.front(wav).transpose(1, 2))
        return self.out(frames.mean(1)).log_softmax(dim=1)


def record():
    os.makedirs("speech/train", exist_ok=True)
    for k in range(9):
        with wave.open(f"speech/train/{COMMANDS[k % 4]}_{k}.wav", "wb") as audio:
            audio.setparams((1, 2, 8000, 0, "NONE", ""))
            audio.writeframes(np.random.randint(-9000, 9000, 300 + 210 * k, np.int16).tobytes())


def main():
    torch.manual_seed(9)
    np.random.seed(9)
    record()
    clips = SpeechClips("speech/train/*.wav")
    loader = DataLoader(clips, batch_size=4, shuffle=True)
    spotter = Spotter(len(COMMANDS))
    optimizer = torch.optim.Adam(spotter.parameters(), lr=0.01)
    for audio, command in loader:
        loss = nn.functional.nll_loss(spotter(audio), command)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    torch.save({"net": spotter.state_dict(), "commands": COMMANDS}, "spotter.ckpt")

    saved = torch.load("spotter.ckpt")
    listener = Spotter(len(saved["commands"]))
    listener.load_state_dict(saved["net"])
    print(COMMANDS[listener(clips[1][0][None]).argmax()])


if __name__ == "__main__":
    main()
