"""The paper's method as anyone would first write it: one process, and a pair at a time.

Usage: python baseline.py PAIRS.jsonl PATTERNS.npz RESULTS.avro
"""

import json
import math
import sys
from collections import Counter

import fastavro
import numpy as np
from rapidfuzz.distance import Levenshtein

WIDTH = 0.05
SCHEMA = {
    "type": "record",
    "name": "Result",
    "fields": [
        {"name": "id", "type": "string"},
        {"name": "label", "type": "string"},
        {"name": "measures", "type": {"type": "array", "items": "double"}},
    ],
}


def measures(source: str, suspect: str) -> list[float]:
    a, b = Counter(source.split()), Counter(suspect.split())
    norms = math.sqrt(sum(n * n for n in a.values()) * sum(n * n for n in b.values()))
    return [
        len(a.keys() & b.keys()) / len(a.keys() | b.keys()),
        1 - Levenshtein.distance(source, suspect) / (len(source) + len(suspect)),
        sum(n * b[word] for word, n in a.items()) / norms,
    ]


def label(line: str, patterns: dict[str, np.ndarray]) -> dict[str, object]:
    pair = json.loads(line)
    point = measures(pair["source"], pair["suspect"])
    density = {
        name: np.exp(-((points - point) ** 2).sum(axis=1) / (2 * WIDTH**2)).mean()
        for name, points in patterns.items()
    }
    return {"id": pair["id"], "label": max(density, key=density.__getitem__), "measures": point}


if __name__ == "__main__":
    pairs_path, patterns_path, results_path = sys.argv[1:]
    classes = dict(np.load(patterns_path))
    with open(pairs_path, encoding="utf-8") as lines, open(results_path, "wb") as results:
        fastavro.writer(results, SCHEMA, (label(line, classes) for line in lines))
