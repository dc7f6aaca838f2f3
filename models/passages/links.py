"""Gives each suspect sentence the source sentence that it most likely came from.

An index of character 4-grams finds the sentences that look alike, and the best of those are linked.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, lengths, run_starts, totals
from ..letters import code_points
from ..text.analysis import Text

GRAM_LENGTH = 4
# Any two sentences of one language may come this close.
CHANCE_COSINE = 0.1

# A gram leads to at most so many source sentences, which keeps the search linear.
_MOST_POSTINGS = 16
_SENTENCES_AT_ONCE = 512
# Rarity is judged as if each document had so many more sentences: a short one says little of it.
_PRIOR_SENTENCES = 10
_SENTENCE_BITS = 24
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

_LEAST_SIMILARITY = 0.25
_CHOICES = 3
# Pairs are followed along their diagonal, and repeated sentences lie on countless diagonals.
_MOST_TRIES = 9
# Between choices, one gains this share of the similarity of the pairs before and after it.
_CONTEXT_WEIGHT = 0.5
# A sentence may be split into so many, or merged from so many, if each adds this to the similarity.
_MOST_PARTS = 4
_LEAST_GAIN = 0.04

# Only sentences in a link's block and the two beside it are rivals: in a book, some other sentence
# always comes close.
_BLOCK = 20
_REACH = 3 * _BLOCK


@dataclass(frozen=True)
class Grams:
    """The distinct grams of each sentence, numbered the source's first and then the suspect's.

    Attributes:
        ids: The grams of all sentences end to end; `firsts` says where each sentence starts.
        weights: By gram, from 0 to 1. One that a document uses all over, as it does the words of
            its topic, weighs little.
        masses: By sentence, the weight of its grams.
        postings: By gram, the source sentences that hold it; `first_postings` as `firsts`.
    """

    source_count: int
    ids: Ints
    firsts: Ints
    weights: Floats
    masses: Floats
    postings: Ints
    first_postings: Ints

    def of(self, sentence: int) -> set[int]:
        return set(self.ids[self.firsts[sentence] : self.firsts[sentence + 1]].tolist())


def index_grams(source: Sequence[list[str]], suspect: Sequence[list[str]]) -> Grams:
    count = len(source) + len(suspect)
    keys = _sorted_keys(
        [f" {' '.join(words)} ".ljust(GRAM_LENGTH) for words in (*source, *suspect)]
    )
    sentence = keys & ((1 << _SENTENCE_BITS) - 1)
    starts = run_starts(keys >> _SENTENCE_BITS)
    in_both = np.diff(starts, append=len(keys))
    gram = np.repeat(np.arange(len(starts)), in_both)
    is_source = sentence < len(source)
    in_source = np.bincount(gram[is_source], minlength=len(starts))
    population = max(len(source), len(suspect)) + _PRIOR_SENTENCES
    weights = 1 - np.log(np.maximum(in_source, in_both - in_source)) / np.log(population)
    return Grams(
        source_count=len(source),
        ids=np.sort(sentence << 32 | gram) & 0xFFFFFFFF,
        firsts=_firsts(np.bincount(sentence, minlength=count)),
        weights=weights,
        masses=totals(sentence, weights[gram], count),
        postings=sentence[is_source],
        first_postings=_firsts(in_source),
    )


class Likenesses(NamedTuple):
    """Pairs of sentences that are alike beyond chance, in the suspect's order, and their cosine.

    Here each document numbers its sentences from 0.
    """

    source: Ints
    suspect: Ints
    cosine: Floats

    def best(self, least: float, most: int) -> list[tuple[int, int]]:
        """For each suspect sentence, up to `most` source sentences with at least this cosine."""
        close = np.flatnonzero(self.cosine >= least)
        close = close[np.lexsort((-self.cosine[close], self.suspect[close]))]
        rank = np.arange(len(close)) - np.searchsorted(self.suspect[close], self.suspect[close])
        best = close[rank < most]
        return list(zip(self.source[best].tolist(), self.suspect[best].tolist(), strict=True))


def find_likenesses(grams: Grams) -> Likenesses:
    count = len(grams.masses)
    parts = []
    for first, end in pairwise([*range(grams.source_count, count, _SENTENCES_AT_ONCE), count]):
        source, suspect, shared = _shared_weights(grams, first, end)
        cosine = shared / np.sqrt(grams.masses[source] * grams.masses[suspect])
        kept = cosine >= CHANCE_COSINE
        parts.append((source[kept], suspect[kept] - grams.source_count, cosine[kept]))
    return Likenesses(*map(np.concatenate, zip(*parts, strict=True)))


def _sorted_keys(texts: Sequence[str]) -> Ints:
    """A gram's hash and its sentence in one number, for each distinct gram of each sentence."""
    points = code_points("".join(texts)).astype(np.uint64)
    sentence = np.repeat(np.arange(len(texts)), lengths(texts))
    count = len(points) - GRAM_LENGTH + 1
    hashes = np.zeros(count, dtype=np.uint64)
    for shift in range(GRAM_LENGTH):
        hashes = (hashes + points[shift : shift + count]) * _HASH_FACTOR
    keys = (hashes >> np.uint64(_SENTENCE_BITS + 1)).view(np.int64) << _SENTENCE_BITS
    keys = np.sort((keys | sentence[:count])[sentence[:count] == sentence[-count:]])
    return keys[run_starts(keys)]


def _shared_weights(grams: Grams, first: int, end: int) -> tuple[Ints, Ints, Floats]:
    """The pairs of a source sentence and one of these that share a gram, and the weight shared."""
    ids = grams.ids[grams.firsts[first] : grams.firsts[end]]
    suspect = np.repeat(np.arange(first, end), np.diff(grams.firsts[first : end + 1]))
    starts = grams.first_postings[ids]
    counts = np.minimum(grams.first_postings[ids + 1] - starts, _MOST_POSTINGS)
    places = np.arange(counts.sum()) + np.repeat(starts - _firsts(counts)[:-1], counts)
    keys = np.repeat(suspect, counts) << _SENTENCE_BITS | grams.postings[places]
    pairs, pair = np.unique(keys, return_inverse=True)
    shared = totals(pair, np.repeat(grams.weights[ids], counts), len(pairs))
    return pairs & ((1 << _SENTENCE_BITS) - 1), pairs >> _SENTENCE_BITS, shared


def _firsts(counts: Ints) -> Ints:
    return np.concatenate(([0], np.cumsum(counts)))


class Link(NamedTuple):
    """Ranges of sentences, the cosine of their grams, and the weight of those that they share."""

    source: range
    suspect: range
    similarity: float
    shared: float

    def is_cut(self, source: Text, suspect: Text) -> bool:
        return self.source.start in source.windows or self.suspect.start in suspect.windows


def find_links(
    source: Text, suspect: Text, grams: Grams, likenesses: Likenesses, copied: Container[int]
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
        source: Text,
        suspect: Text,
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


def _wider(sentences: range, side: Text) -> Iterator[tuple[int, range]]:
    """The sentence before and the one after, each with the range that takes it in."""
    if len(sentences) < _MOST_PARTS:
        stretch = side.stretches[sentences.start]
        for added in (sentences.start - 1, sentences.stop):
            if 0 <= added < len(side.spans) and side.stretches[added] == stretch:
                yield added, range(min(added, sentences.start), max(added + 1, sentences.stop))


def find_rivals(
    links: Sequence[Link], likenesses: Likenesses, source_text: Text, suspect_text: Text
) -> list[float]:
    """For each link, how far beyond chance its sentences resemble others of the other document.

    Two reports of one event are alike all over, so each sentence comes close to several of the
    other's. A passage that was lifted is like its source, and little else there.
    """
    source_count, suspect_count = len(source_text.spans), len(suspect_text.spans)
    source, suspect, cosine = _unlinked(links, likenesses, source_text, suspect_text)

    @cache
    def closest(source_first: int, suspect_first: int) -> tuple[Floats, Floats]:
        rows = slice(*np.searchsorted(suspect, (suspect_first, suspect_first + _REACH)))
        i, j = source[rows] - source_first, suspect[rows] - suspect_first
        near = (i >= 0) & (i < _REACH)
        excess = cosine[rows][near] - CHANCE_COSINE
        return (
            _with_background(i[near], excess, source_count - source_first),
            _with_background(j[near], excess, suspect_count - suspect_first),
        )

    rivals = []
    for link in links:
        i, j = _first_in_reach(link.source.start), _first_in_reach(link.suspect.start)
        of_source, of_suspect = closest(i, j)
        # The lesser, since a passage lifted into a foreign text is still like its old neighbours.
        rival = min(
            max(of_source[each - i] for each in link.source),
            max(of_suspect[each - j] for each in link.suspect),
        )
        rivals.append(float(rival))
    return rivals


def _unlinked(
    links: Sequence[Link], likenesses: Likenesses, source_text: Text, suspect_text: Text
) -> Likenesses:
    starts, stops = np.zeros((2, len(suspect_text.spans)), dtype=np.int64)
    for link in links:
        # Windows are cut anywhere, so those beside a link's own hold a part of it.
        is_cut = link.is_cut(source_text, suspect_text)
        for sentence in link.suspect:
            starts[sentence], stops[sentence] = (
                link.source.start - is_cut,
                link.source.stop + is_cut,
            )
    source, suspect, cosine = likenesses
    kept = (source < starts[suspect]) | (source >= stops[suspect])
    return Likenesses(source[kept], suspect[kept], cosine[kept])


def _first_in_reach(sentence: int) -> int:
    return max(0, sentence // _BLOCK - 1) * _BLOCK


def _with_background(sentences: Ints, excess: Floats, count: int) -> Floats:
    """Each sentence's greatest excess plus the mean of them all, as one sentence says little."""
    best = np.zeros(min(count, _REACH))
    np.maximum.at(best, sentences, excess)
    return best + float(best.mean())
