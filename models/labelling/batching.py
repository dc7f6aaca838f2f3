"""Gathers pairs into batches, since array work and a join cost far less by the batch."""

from collections.abc import Iterable, Iterator

from ..records import Pair, Rejected

# About a thousand pairs of news sentences, whose arrays still fit a processor's cache.
BATCH_CHARACTERS = 250_000
_LEAST_COST = 100


class Batcher:
    def __init__(self) -> None:
        self._pairs: list[Pair] = []
        self._size = 0

    def add(self, pair: Pair) -> bool:
        """Returns whether the batch is now full."""
        self._pairs.append(pair)
        self._size += max(_LEAST_COST, len(pair.source) + len(pair.suspect))
        return self._size >= BATCH_CHARACTERS

    def take(self) -> list[Pair]:
        pairs, self._pairs, self._size = self._pairs, [], 0
        return pairs


def batches(records: Iterable[Pair | Rejected]) -> Iterator[list[Pair] | Rejected]:
    """Keeps the order, so a `Rejected` closes the batch before it."""
    batcher = Batcher()
    for record in records:
        if isinstance(record, Rejected):
            yield from filter(None, (batcher.take(), record))
        elif batcher.add(record):
            yield batcher.take()
    if rest := batcher.take():
        yield rest
