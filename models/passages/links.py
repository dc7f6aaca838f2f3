"""Gives each suspect sentence the source sentence that it most likely came from."""

from collections.abc import Container, Iterator
from functools import cache
from math import sqrt
from typing import NamedTuple

from .grams import Grams, Likenesses
from .sides import Side

_LEAST_SIMILARITY = 0.25
_CHOICES = 3
# Pairs are followed along their diagonal, and repeated sentences lie on countless diagonals.
_MOST_TRIES = 9
# Between choices, one gains this share of the similarity of the pairs before and after it.
_CONTEXT_WEIGHT = 0.5
# A sentence may be split into so many, or merged from so many, if each adds this to the similarity.
_MOST_PARTS = 4
_LEAST_GAIN = 0.04


class Link(NamedTuple):
    """Ranges of sentences, the cosine of their grams, and the weight of those that they share."""

    source: range
    suspect: range
    similarity: float
    shared: float


def find_links(
    source: Side, suspect: Side, grams: Grams, likenesses: Likenesses, copied: Container[int]
) -> list[Link]:
    """The links never overlap in the suspect, and leave out its `copied` sentences."""
    pairs = likenesses.best(_LEAST_SIMILARITY, _CHOICES)
    if not pairs:
        return []
    linker = _Linker(source, suspect, grams, likenesses, copied)
    return linker.with_parts(linker.chosen(linker.with_neighbours(pairs)))


class _Linker:
    def __init__(
        self,
        source: Side,
        suspect: Side,
        grams: Grams,
        likenesses: Likenesses,
        copied: Container[int],
    ) -> None:
        self._source, self._suspect, self._copied = source, suspect, copied
        self._alike = set(zip(likenesses.source.tolist(), likenesses.suspect.tolist(), strict=True))
        self._grams_of = cache(grams.of)
        self._weights: list[float] = grams.weights.tolist()
        self._masses: list[float] = grams.masses.tolist()
        self._offset = grams.source_count

    def with_neighbours(self, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], Link]:
        """The pairs before and after a close one need only be alike beyond chance."""
        links: dict[tuple[int, int], Link] = {}
        tries = [0] * len(self._suspect.spans)
        waiting = list(pairs)
        for i, j in waiting:
            if (i, j) in links or j in self._copied or tries[j] >= _MOST_TRIES:
                continue
            tries[j] += 1
            links[i, j] = self._link(range(i, i + 1), range(j, j + 1))
            waiting += filter(self._alike.__contains__, ((i - 1, j - 1), (i + 1, j + 1)))
        return links

    def chosen(self, links: dict[tuple[int, int], Link]) -> dict[int, Link]:
        def merit(pair: tuple[int, int]) -> float:
            around = (links.get((pair[0] + step, pair[1] + step)) for step in (-1, 1))
            context = sum(link.similarity for link in around if link)
            return links[pair].similarity * (1 + _CONTEXT_WEIGHT * context)

        # The last one wins: the one with most merit, and of equals the first in the source.
        return {j: links[i, j] for i, j in sorted(sorted(links, reverse=True), key=merit)}

    def with_parts(self, links: dict[int, Link]) -> list[Link]:
        """Widens each link, the closest first, to the other parts of a split or merged sentence."""
        taken: set[int] = set()
        widened = []
        for link in sorted(links.values(), key=lambda link: -link.similarity):
            if link.suspect.start in taken:
                continue
            while wider := max(
                self._widenings(link, links, taken), key=lambda it: it.similarity, default=None
            ):
                link = wider
            taken.update(link.suspect)
            widened.append(link)
        return widened

    def _widenings(self, link: Link, links: dict[int, Link], taken: set[int]) -> Iterator[Link]:
        least = link.similarity + _LEAST_GAIN
        if not _LEAST_SIMILARITY + _LEAST_GAIN <= least < 1:
            return
        options = [
            (wider, link.suspect)
            for added, wider in _wider(link.source, self._source)
            if any((added, j) in self._alike for j in link.suspect)
        ]
        options += [
            (link.source, wider)
            for added, wider in _wider(link.suspect, self._suspect)
            if any((i, added) in self._alike for i in link.source)
            and not (added in taken or added in self._copied or _is_apart(links.get(added), link))
        ]
        for option in options:
            if (wide := self._link(*option)).similarity >= least:
                yield wide

    def _link(self, source: range, suspect: range) -> Link:
        source_grams, source_mass = self._bag(source.start, source.stop)
        suspect_grams, suspect_mass = self._bag(
            suspect.start + self._offset, suspect.stop + self._offset
        )
        shared = self._weigh(source_grams & suspect_grams)
        return Link(source, suspect, min(1, shared / sqrt(source_mass * suspect_mass)), shared)

    def _bag(self, first: int, end: int) -> tuple[set[int], float]:
        grams, mass = self._grams_of(first), self._masses[first]
        for sentence in range(first + 1, end):
            more = self._grams_of(sentence)
            mass += self._masses[sentence] - self._weigh(grams & more)
            grams = grams | more
        return grams, mass

    def _weigh(self, grams: set[int]) -> float:
        return sum(map(self._weights.__getitem__, grams))


def _is_apart(neighbour: Link | None, link: Link) -> bool:
    """Whether the neighbour has a source of its own."""
    return (
        neighbour is not None
        and neighbour.source.start not in link.source
        and neighbour.similarity >= _LEAST_SIMILARITY
    )


def _wider(sentences: range, side: Side) -> Iterator[tuple[int, range]]:
    """The sentence before and the one after, each with the range that takes it in."""
    if len(sentences) < _MOST_PARTS:
        stretch = side.stretches[sentences.start]
        for added in (sentences.start - 1, sentences.stop):
            if 0 <= added < len(side.spans) and side.stretches[added] == stretch:
                yield added, range(min(added, sentences.start), max(added + 1, sentences.stop))
