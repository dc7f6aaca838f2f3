"""Gives each suspect sentence the source sentence that it most likely came from."""

from collections.abc import Container, Iterator
from functools import cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..measures.overlap import Ints
from .grams import CHANCE_COSINE, Grams, Likenesses, find_likenesses, index_grams
from .sides import Side

_LEAST_SIMILARITY = 0.25
# The sentences next to a linked pair need less.
_LEAST_NEIGHBOUR_SIMILARITY = 0.1
_CHOICES = 3
# Between choices, one gains this share of the similarity of the pairs before and after it.
_CONTEXT_WEIGHT = 0.5
# A sentence may be split into so many, or merged from so many, if each adds this to the similarity.
_MOST_PARTS = 4
_LEAST_GAIN = 0.04


class Link(NamedTuple):
    """Ranges of sentences.

    Attributes:
        similarity: The cosine of their grams.
        shared: The weight of the grams that they share.
        rival: How close both come to other sentences of the other document, beyond chance. It is
            high where the documents share a topic, and likeness is cheap.
    """

    source: range
    suspect: range
    similarity: float
    shared: float
    rival: float = 0


def find_links(source: Side, suspect: Side, copied: Container[int]) -> list[Link]:
    """The links never overlap in the suspect, and leave out its `copied` sentences."""
    grams = index_grams(source.sentence_words, suspect.sentence_words)
    likenesses = find_likenesses(grams)
    pairs = [(i, j) for i, j in likenesses.best(_LEAST_SIMILARITY, _CHOICES) if j not in copied]
    if not pairs:
        return []
    linker = _Linker(source, suspect, grams, copied)
    links = linker.with_parts(linker.chosen(linker.with_neighbours(pairs)))
    return _with_rivals(links, likenesses, len(source.spans), len(suspect.spans))


def _with_rivals(
    links: list[Link], likenesses: Likenesses, source_count: int, suspect_count: int
) -> list[Link]:
    starts, stops = np.zeros((2, suspect_count), dtype=np.int64)
    for link in links:
        for sentence in link.suspect:
            starts[sentence], stops[sentence] = link.source.start, link.source.stop
    source, suspect, cosine = likenesses
    unlinked = (source < starts[suspect]) | (source >= stops[suspect])

    def closest(sentences: Ints, count: int) -> list[float]:
        best = np.zeros(count)
        np.maximum.at(best, sentences[unlinked], cosine[unlinked] - CHANCE_COSINE)
        return list((best + best.mean()).tolist())

    of_source, of_suspect = closest(source, source_count), closest(suspect, suspect_count)
    # The lesser, since a passage lifted into a foreign text is still like its old neighbours.
    return [
        link._replace(
            rival=min(
                max(of_source[i] for i in link.source), max(of_suspect[j] for j in link.suspect)
            )
        )
        for link in links
    ]


class _Linker:
    def __init__(self, source: Side, suspect: Side, grams: Grams, copied: Container[int]) -> None:
        self._source, self._suspect, self._copied = source, suspect, copied
        self._grams_of = cache(grams.of)
        self._weights: list[float] = grams.weights.tolist()
        self._masses: list[float] = grams.masses.tolist()
        self._offset = grams.source_count

    def with_neighbours(self, pairs: list[tuple[int, int]]) -> dict[tuple[int, int], Link]:
        links: dict[tuple[int, int], Link] = {}
        tried = [0] * len(self._suspect.spans)
        # Sentences are followed along a diagonal, but repeated ones have endless diagonals.
        waiting = list(pairs)
        for i, j in waiting:
            if (i, j) in links or tried[j] >= 3 * _CHOICES:
                continue
            tried[j] += 1
            link = links[i, j] = self._link(range(i, i + 1), range(j, j + 1))
            if link.similarity >= _LEAST_NEIGHBOUR_SIMILARITY:
                waiting += [
                    (i + step, j + step)
                    for step in (-1, 1)
                    if 0 <= i + step < self._offset
                    and 0 <= j + step < len(tried)
                    and j + step not in self._copied
                ]
        return links

    def chosen(self, links: dict[tuple[int, int], Link]) -> dict[int, Link]:
        def merit(pair: tuple[int, int]) -> float:
            around = (links.get((pair[0] + step, pair[1] + step)) for step in (-1, 1))
            context = sum(link.similarity for link in around if link)
            return links[pair].similarity * (1 + _CONTEXT_WEIGHT * context)

        return {
            j: links[i, j]
            for i, j in sorted(sorted(links, reverse=True), key=merit)
            if links[i, j].similarity >= _LEAST_NEIGHBOUR_SIMILARITY and j not in self._copied
        }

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
        options = [(wider, link.suspect) for _, wider in _wider(link.source, self._source)]
        for added, wider in _wider(link.suspect, self._suspect):
            own = links.get(added)
            is_free = (
                not own or own.source.start in link.source or own.similarity < _LEAST_SIMILARITY
            )
            if is_free and added not in taken and added not in self._copied:
                options.append((link.source, wider))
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


def _wider(sentences: range, side: Side) -> Iterator[tuple[int, range]]:
    """The sentence before and the one after, each with the range that takes it in."""
    if len(sentences) < _MOST_PARTS:
        stretch = side.stretches[sentences.start]
        for added in (sentences.start - 1, sentences.stop):
            if 0 <= added < len(side.spans) and side.stretches[added] == stretch:
                yield added, range(min(added, sentences.start), max(added + 1, sentences.stop))
