"""Read a folder of photos with Pillow, compute their statistics and make a contact sheet."""

import os

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

rng = np.random.default_rng(2)
os.makedirs("photos", exist_ok=True)
for i in range(6):
    pixels = rng.integers(0, 256, (40 + 4 * i, 48, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(f"photos/leaf_{i}.png")
with open("photos/notes.txt", "w") as f:
    f.write("taken in the greenhouse\n")


def load_image(path, size=(32, 32)):
    image = Image.open(path).convert("RGB")
    image = image.resize(size, Image.BILINEAR)
    return np.array(image)


def to_gray(array):
    return np.dot(array[..., :3], [0.299, 0.587, 0.114])


names = sorted(name for name in os.listdir("photos") if name.endswith(".png"))
numbers = [int(name.split("_")[1].split(".")[0]) for name in names]
images = np.stack([load_image(os.path.join("photos", name)) for name in names])
scaled = images / 255.0
mean = scaled.mean(axis=(0, 1, 2))
centred = scaled - mean
features = centred.reshape(len(images), -1)
print(numbers, features.shape)

gray = to_gray(images[0])
height, width = gray.shape
edges = np.zeros((height - 2, width - 2))
kernel = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
for row in range(height - 2):
    for col in range(width - 2):
        edges[row, col] = np.sum(gray[row : row + 3, col : col + 3] * kernel)
centre = gray[height // 4 : -height // 4]
highlighted = images[0].copy()
highlighted[gray > 200] = [255, 0, 0]
counts, bins = np.histogram(centre, bins=8)

sheet = Image.fromarray(np.concatenate([highlighted, *images[1:]], axis=1))
sheet = sheet.filter(ImageFilter.GaussianBlur(radius=1))
ImageDraw.Draw(sheet).rectangle([2, 2, 20, 20], outline="red")
print(sheet.size, counts)
sheet.crop((0, 0, 96, 32)).save("sheet.jpg")
Image.fromarray((scaled.mean(axis=0) * 255).astype(np.uint8)).save("average.png")
