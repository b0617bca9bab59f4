import numpy as np
import torch
from datasets import ClassLabel, Dataset
from PIL import Image
from transformers import (
    AutoImageProcessor,
    Trainer,
    TrainingArguments,
    ViTConfig,
    ViTForImageClassification,
    ViTImageProcessor,
)

torch.manual_seed(5)
noise = np.random.RandomState(5)
species = ["oak", "birch", "maple"]
for n in range(12):
    channels = 4 if n % 5 == 4 else 3
    Image.fromarray(noise.randint(0, 255, (40 + n, 50, channels), np.uint8)).save(f"leaf{n}.png")

vit = ViTConfig(hidden_size=24, num_hidden_layers=1, intermediate_size=48, image_size=32)
vit.num_labels = 10
ViTForImageClassification(vit).save_pretrained("vit-tiny-32")
processor = ViTImageProcessor(size={"height": 32, "width": 32})

leaves = Dataset.from_dict({"file": [f"leaf{n}.png" for n in range(12)], "label": [0, 1, 2] * 4})
leaves = leaves.cast_column("label", ClassLabel(names=species))
leaves = leaves.train_test_split(test_size=3, stratify_by_column="label", seed=5)


def transform(example_batch):
    images = [Image.open(path).convert("RGB") for path in example_batch["file"]]
    inputs = processor(images, return_tensors="pt")
    inputs["label"] = example_batch["label"]
    return inputs


def collate_fn(rows):
    return {
        "pixel_values": torch.stack([row["pixel_values"] for row in rows]),
        "labels": torch.tensor([row["label"] for row in rows]),
    }


prepared = leaves.with_transform(transform)
model = ViTForImageClassification.from_pretrained(
    "vit-tiny-32", num_labels=len(species), ignore_mismatched_sizes=True
)
settings = TrainingArguments(
    output_dir="vit-leaves", num_train_epochs=1, remove_unused_columns=False, report_to="none"
)
trainer = Trainer(model, settings, data_collator=collate_fn, train_dataset=prepared["train"])
trainer.train()
trainer.save_model()
processor.save_pretrained("vit-leaves")

reloaded = AutoImageProcessor.from_pretrained("vit-leaves")
photo = Image.open("leaf0.png")
pixels = reloaded(photo, return_tensors="pt").pixel_values
with torch.no_grad():
    print(species[model(pixels).logits.argmax(-1).item()])
