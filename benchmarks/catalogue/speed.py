"""CPU seconds of the catalogue's own steps, beside the plainest way to touch the same data."""

import csv
import tempfile
import time
from pathlib import Path

import numpy as np

import artjudge
from artjudge.eval.collection.contradiction import Agreement, with_other_records
from artjudge.eval.collection.word_search import WordSearch
from artjudge.imaging.inputs import Picture
from artjudge.imaging.labels.catalogue import read_catalogue
from benchmarks.common import print_table

WORDINGS = ("Oil on canvas", "Pen and brown ink, gray wash", "Etching; state", "Silk and wool")


def cpu_seconds(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def measure(count, search, media, table):
    numbers = [f"{1900 + index % 100}.{index // 100}" for index in range(count)]
    with table.open("w", newline="") as file:
        rows = [(number, f"{WORDINGS[i % 4]} {i // 16}") for i, number in enumerate(numbers)]
        csv.writer(file).writerows([("Object Number", "Medium"), *rows])
    pictures = [Picture(f"{number}_front.jpg", f"{number}_front.jpg", None) for number in numbers]
    random = np.random.default_rng(0)
    pooled = random.normal(0, 768**-0.5, (count, 768)).astype(np.float16)
    chances = random.dirichlet(np.ones(media), count)
    reading, catalogue = cpu_seconds(read_catalogue, table, pictures)
    wordings = [record.wording for record in catalogue.records]
    return [
        reading,
        cpu_seconds(lambda: list(csv.DictReader(table.read_text().splitlines())))[0],
        cpu_seconds(with_other_records, [Agreement(0.5)] * count, wordings, pooled)[0],
        cpu_seconds(search.scores, "a harbour in watercolour", pooled, chances)[0],
        cpu_seconds(lambda: pooled.astype(np.float32) @ np.ones(768, np.float32))[0],
    ]


if __name__ == "__main__":
    judge = artjudge.load_judge(device="cpu", cache=False)
    search = WordSearch(judge)
    search.load()
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "works.csv")
        rows = [
            [n, *np.round(measure(n, search, len(judge.media), table), 3)] for n in (2000, 20000)
        ]
    print_table(["Records", "Read and join", "csv alone", "Weigh", "Search", "One product"], rows)
