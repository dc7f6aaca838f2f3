"""Array types, and the few array idioms that all the algorithms share."""

from collections.abc import Sequence, Sized
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .compiling import compiled, helper

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]
# A table, as a record array; or one column of it.
Rows = NDArray[Any]

# Odd, and with its bits well mixed: 2**64 over the golden ratio.
SPREAD = np.int64(-0x61C8864680B583EB)

_Key = TypeVar("_Key", Keys, np.uint64)


def run_starts(*columns: Rows) -> Ints:
    """Where each run of neighbours that agree in all the columns starts."""
    is_first = np.zeros(len(columns[0]), bool)
    is_first[:1] = True
    for column in columns:
        is_first[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(is_first)


def runs(*columns: Rows) -> tuple[Ints, Ints]:
    """The start and the size of each such run."""
    starts = run_starts(*columns)
    return starts, np.diff(starts, append=len(columns[0]))


def totals(group: Ints, values: Floats, group_count: int) -> Floats:
    return np.bincount(group, values, group_count).astype(np.float64, copy=False)


def ratio(part: Ints | Floats, whole: Ints | Floats) -> Floats:
    """NaN where the whole is 0."""
    quotient: Floats = np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole != 0)
    return quotient


def lengths(items: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, items), np.int64, len(items))


def bounds(sizes: Ints) -> Ints:
    """Where each of some stretches starts when they lie end to end; and last, where they end."""
    found = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=found[1:])
    return found


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each, end to end."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)


def ranks(*columns: Rows) -> Ints:
    """Each row's place in its run, from 0."""
    starts, sizes = runs(*columns)
    return ranges(np.zeros_like(starts), sizes)


@compiled(after=100_000)
def first_places(items: Ints, groups: Ints) -> Ints:
    """For each item, where it first stands in its group. `groups` are their `bounds`."""
    firsts = np.empty(len(items), np.int64)
    largest, size = 0, 16
    for group in range(len(groups) - 1):
        largest = max(largest, groups[group + 1] - groups[group])
    while size < 4 * largest:
        size *= 2
    # A hash table, in which a place from an earlier group counts as empty.
    places = np.full(size, -1)
    for group in range(len(groups) - 1):
        start = groups[group]
        for place in range(start, groups[group + 1]):
            slot = items[place] * SPREAD >> 32 & size - 1
            while places[slot] >= start and items[places[slot]] != items[place]:
                slot = slot + 1 & size - 1
            if places[slot] < start:
                places[slot] = place
            firsts[place] = places[slot]
    return firsts


@helper
def mixed(keys: _Key) -> _Key:
    """The finaliser of SplitMix64: each bit of the result depends on all bits of the key."""
    keys = (keys ^ keys >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ keys >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return keys ^ keys >> np.uint64(31)
