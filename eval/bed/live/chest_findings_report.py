import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(11)
words = ["<pad>", "<bos>", "heart", "lungs", "clear", "enlarged", "small", "effusion", "normal"]
word_map = {word: i for i, word in enumerate(words)}
studies = [
    {"views": 2, "report": "heart normal lungs clear", "grade": 0},
    {"views": 3, "report": "heart enlarged", "grade": 1},
    {"views": 2, "report": "small effusion lungs congested", "grade": 2},
]
word_map["<unk>"] = len(word_map)


def build_batch(studies, length=6):
    images, reports = [], []
    for study in studies:
        views = torch.rand(study["views"], 1, 12, 12)
        images.append(views[:2])
        ids = [1] + [word_map.get(w, word_map["<unk>"]) for w in study["report"].split()]
        reports.append(torch.tensor(ids + [0] * (length - len(ids))))
    return torch.stack(images), torch.stack(reports), torch.tensor([s["grade"] for s in studies])


class ReportModel(nn.Module):
    def __init__(self, vocab_size, dim=16):
        super().__init__()
        self.cnn = nn.Sequential(nn.Conv2d(1, dim, 3, 2), nn.ReLU(), nn.AdaptiveAvgPool2d(1))
        self.grader = nn.Linear(dim, 3)
        self.tokens, self.positions = nn.Embedding(vocab_size, dim), nn.Embedding(8, dim)
        self.decoder = nn.TransformerDecoderLayer(dim, 2, 24, batch_first=True)
        self.generator = nn.Linear(dim, vocab_size)

    def encode(self, images):
        return self.cnn(images.flatten(0, 1)).view(*images.shape[:2], -1)

    def decode(self, ids, memory):
        x = self.tokens(ids) + self.positions(torch.arange(ids.size(1)))
        mask = nn.Transformer.generate_square_subsequent_mask(ids.size(1))
        return self.generator(self.decoder(x, memory, tgt_mask=mask))


class ReportTrainer:
    def __init__(self, model):
        self.model, self.optimizer = model, torch.optim.Adam(model.parameters())

    def train_step(self, images, reports, grades):
        memory = self.model.encode(images)
        logits = self.model.decode(reports[:, :-1], memory)
        text_loss = F.cross_entropy(logits.flatten(0, 1), reports[:, 1:].flatten(), ignore_index=0)
        grade_loss = F.cross_entropy(self.model.grader(memory.mean(1)), grades)
        self.optimizer.zero_grad()
        (text_loss + grade_loss).backward()
        self.optimizer.step()

    @torch.no_grad()
    def generate(self, images, max_len=7):
        memory, ids = self.model.encode(images), torch.ones(len(images), 1, dtype=torch.long)
        for _ in range(max_len):
            ids = torch.cat([ids, self.model.decode(ids, memory)[:, -1:].argmax(-1)], 1)
        return ids

    def heatmap(self, images, grade):
        images = images.clone().requires_grad_()
        scores = self.model.grader(self.model.encode(images).mean(1))
        scores[:, grade].sum().backward()
        return images.grad.abs()


batch = build_batch(studies)
trainer = ReportTrainer(ReportModel(len(word_map)))
for _ in range(2):
    trainer.train_step(*batch)
trainer.model.eval()
print(trainer.generate(batch[0]), trainer.heatmap(batch[0], 2).mean())
