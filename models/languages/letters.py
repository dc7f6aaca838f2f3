"""Naive Bayes over hashed runs of letters, for languages that share a script."""

import base64
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

_TABLES = Path(__file__).with_name("letter_tables")
_BUCKETS = 1 << 15
_STEPS_A_BIT = 8


@lru_cache(maxsize=1 << 16)
def surprise(word: str, language: str) -> int:
    """Lower where the word is more like the language."""
    return sum(map(_table(language).__getitem__, _buckets(word)))


def learn_table(language: str, training_words: Iterable[str]) -> None:
    counts = np.zeros(_BUCKETS)
    for word, count in Counter(training_words).items():
        # Damped, or a few common words would be all that is learned.
        counts[_buckets(word)] += np.sqrt(count)
    # Smoothing by share, not by count, treats a small corpus and a large one alike.
    shares = counts / counts.sum() + 0.02 / _BUCKETS
    table = np.round(-np.log2(shares) * _STEPS_A_BIT).astype(np.uint8).tobytes()
    (_TABLES / f"{language}.txt").write_bytes(base64.encodebytes(zlib.compress(table)))


def _buckets(word: str) -> list[int]:
    marked = f"^{word}$"
    runs = [marked, *(marked[start : start + 3] for start in range(len(word)))]
    return [zlib.crc32(run.encode()) % _BUCKETS for run in runs]


@cache
def _table(language: str) -> bytes:
    return zlib.decompress(base64.b64decode((_TABLES / f"{language}.txt").read_bytes()))
