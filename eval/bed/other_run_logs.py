"""Collect a web server's logs from a folder, and write a report as CSV and as a zip file."""

import argparse
import csv
import json
import os
import random
import re
import statistics
import zipfile
from dataclasses import dataclass
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--log-dir", default="logs")
parser.add_argument("--slow", type=float, default=250.0)
args = parser.parse_args([])

random.seed(5)
folder = Path(args.log_dir)
(folder / "archive").mkdir(parents=True, exist_ok=True)
for day in range(3):
    lines = [f"GET /{page} 200 {random.uniform(20, 400):.1f}ms" for page in ["home", "cart"] * 5]
    (folder / f"day{day}.log").write_text("# started\n" + "\n".join(lines) + "\n")
Path("config.json").write_text(json.dumps({"report": {"folder": "out", "digits": 1}}))

LINE = re.compile(r"(\w+) (\S+) (\d+) ([\d.]+)ms")


@dataclass
class Request:
    page: str
    status: int
    duration: float


def read_log(path):
    with open(path) as f:
        for line in f:
            if match := LINE.match(line):
                _, page, status, duration = match.groups()
                yield Request(page, int(status), float(duration))


with open("config.json") as f:
    config = json.load(f)
output_dir = Path(os.environ.get("REPORT_DIR", config["report"]["folder"]))
requests = [request for path in sorted(folder.glob("*.log")) for request in read_log(path)]
durations = {}
for request in requests:
    durations.setdefault(request.page, []).append(request.duration)
slowest = sorted(requests, key=lambda request: request.duration)[-1]
print(slowest, len([r for r in requests if r.duration > args.slow]))

os.makedirs(output_dir, exist_ok=True)
with open(output_dir / "report.csv", "w", newline="") as f:
    writer = csv.DictWriter(f, fieldnames=["page", "median"])
    writer.writeheader()
    for page, values in durations.items():
        median = round(statistics.median(values), config["report"]["digits"])
        writer.writerow({"page": page, "median": median})
with zipfile.ZipFile("report.zip", "w") as archive:
    archive.write(output_dir / "report.csv", "report.csv")
with zipfile.ZipFile("report.zip") as archive:
    print(archive.read("report.csv").decode())
