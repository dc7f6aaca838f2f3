"""Tables as numpy record arrays. Each has a 64-bit `key`, whose top bits name its bucket."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..measures.overlap import Ints

Rows = NDArray[Any]
Keys = NDArray[np.uint64]

# An index's files are cut by bucket, so this is part of its format.
BUCKET_BITS = 6
_BUCKET_SHIFT = 64 - BUCKET_BITS


def table(dtype: np.dtype[Any], key: Keys, **columns: object) -> Rows:
    rows = np.empty(len(key), dtype)
    for name, values in {"key": key, **columns}.items():
        rows[name] = values
    return rows


def joined(parts: Iterable[Rows], dtype: np.dtype[Any]) -> Rows:
    return np.frombuffer(
        b"".join(np.ascontiguousarray(part).view(np.uint8).data for part in parts), dtype
    )


def by_bucket(rows: Rows) -> Iterator[tuple[int, Rows]]:
    buckets = (rows["key"] >> _BUCKET_SHIFT).astype(np.uint8)
    rows = rows.take(np.argsort(buckets, kind="stable"))
    ends = np.cumsum(np.bincount(buckets)).tolist()
    for bucket, (start, end) in enumerate(pairwise([0, *ends])):
        if end > start:
            yield bucket, rows[start:end]


def runs(*columns: Rows) -> tuple[Ints, Ints]:
    """The start and the size of each run of neighbours that agree in all the columns."""
    is_first = np.zeros(len(columns[0]), bool)
    is_first[:1] = True
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    starts = np.flatnonzero(is_first)
    return starts, np.diff(starts, append=len(is_first))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each, end to end."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def ranks(*columns: Rows) -> Ints:
    """Each row's place in its run, from 0."""
    starts, sizes = runs(*columns)
    return ranges(np.zeros_like(starts), sizes)


def mixed(keys: Keys) -> Keys:
    """The finaliser of SplitMix64: each bit of the result depends on all bits of the key."""
    keys = (keys ^ keys >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return keys ^ keys >> np.uint64(31)
