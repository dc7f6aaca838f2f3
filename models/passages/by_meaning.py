"""Aligns the sentences of two documents by what they say: translations, and heavy rewrites.

Honest texts on one topic have sentences that are close too, but each is close to several of the
other's. So links count only in a chain, and only by how far they stand out from their rivals.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from ..languages import profile
from ..meaning.affinity import Affinity, Embedder, Sentences, affinity, closeness
from ..meaning.vectors import COVERED_LANGUAGES, sentence_vectors
from ..text.analysis import Text
from ..text.spans import united
from .grouping import is_near
from .pieces import LONG_SENTENCE, Piece, is_figures, read_sentences

# Each sentence's vector meets every other's, which past this many pairs would take too long.
MOST_SENTENCE_PAIRS = 400_000_000
# Words are compared in blocks of up to so many sentences a side.
_BLOCK, _OVERLAP = 120, 8

# Shares of two sentences' mass: what chance matches, and what a link must match beyond that.
_CHANCE, _LINK = 0.04, 0.12
# What a chain pays, in mass: for a split or a merge, a dropped sentence, and a step back.
_JOIN, _SKIP, _BACK = 0.1, 0.5, 1.1
_LONGEST_STEP = 4
_CHOICES = 3
# A link at a chain's end has at least this part of the chain's share.
_WEAKEST_END = 0.5

# The margin of a chain is its share without the best link, less parts of its rivals' share and of
# the usual share of any two sentences, and less the more it could owe to luck.
_RIVAL_WEIGHT, _USUAL_WEIGHT, _LUCK = 0.47, 0.7, 0.28
_LEAST_MARGIN = 0.076
_LINKS_BY_LUCK = 5
# About five sentences. A longer chain of weak links may be two essays with one outline.
_MOST_MASS = 45
# Two facts in a row may be the event's, and not the source's.
_MORE_FOR_TWO_LINKS = 0.08
# A link whose wording is less alike than this needs this share of its meaning, taken alone.
_SURE_SIMILARITY, _LEAST_SHARE_ALONE = 0.4, 0.28
# The cosine of two whole texts.
_ONE_TOPIC = 0.4


class Bar(NamedTuple):
    """The margin that a chain needs: more by a search's `luck`, which a long chain may outgrow.

    Separate reports of one event have a few facts in one order, but seldom many.
    """

    luck: float = 0
    is_outgrown: bool = False

    def margin(self, links: int) -> float:
        beyond = max(links / _LINKS_BY_LUCK, 1) if self.is_outgrown else 1
        return _LEAST_MARGIN + self.luck / beyond


class ChainLink(NamedTuple):
    """A suspect sentence, the source sentences that it renders, and the mass that they share."""

    suspect: int
    source: range
    matched: float
    mass: float


@dataclass(frozen=True)
class _Chain:
    score: float
    link: ChainLink
    before: "_Chain | None"

    def links(self) -> list[ChainLink]:
        links, last = [self.link], self.before
        while last:
            links.append(last.link)
            last = last.before
        return links[::-1]


def sentences_of(text: Text, own: Embedder | None) -> Sentences:
    return Sentences([text.body[start:end] for start, end in text.spans], text.sentence_words, own)


def find_by_meaning(
    source: Text, suspect: Text, copied: Container[int], own: Embedder | None, bar: Bar
) -> list[list[Piece]]:
    """The pieces of each passage. The suspect's `copied` sentences vouch for no others."""
    sources, suspects = sentences_of(source, own), sentences_of(suspect, own)
    found = []
    for rows, columns in _blocks(sources, suspects, copied):
        block = affinity(sources, suspects, rows, columns)
        for links in find_chains(block):
            pieces = [_piece(link, rows, columns, source, suspect) for link in links]
            for part in _parts(pieces, source, suspect):
                counted = [
                    link
                    for link, piece in zip(links[part], pieces[part], strict=True)
                    if piece.suspect.first not in copied
                    and not is_figures(suspect.sentence_words[piece.suspect.first])
                ]
                if (margin := _margin(counted, links[part], block)) >= bar.margin(len(counted)):
                    # A half at the least margin, and 1 for a close translation.
                    score = float(np.interp(margin, (_LEAST_MARGIN, 0.3), (0.5, 1)))
                    found.append([piece._replace(similarity=score) for piece in pieces[part]])
    return sorted(found, key=lambda pieces: (-len(pieces), -pieces[0].similarity))


def without_topical_links(pieces: list[Piece], source: Text, suspect: Text) -> list[Piece]:
    """Between texts on one topic, a weak link by wording may rest on the topic's words alone."""

    def is_topical(link: Piece) -> bool:
        one, other = (
            Sentences([], [text.words[extent.word_start : extent.word_end]], None)
            for text, extent in ((source, link.source), (suspect, link.suspect))
        )
        return bool(affinity(one, other, slice(None), slice(None)).shares < _LEAST_SHARE_ALONE)

    weak = {each for each in pieces if each.role == "link" and each.similarity < _SURE_SIMILARITY}
    if not weak or not {source.language, suspect.language} <= COVERED_LANGUAGES:
        return pieces
    if np.dot(*sentence_vectors([source.opening, suspect.opening])) < _ONE_TOPIC:
        return pieces
    return [each for each in pieces if not (each in weak and is_topical(each))]


def find_chains(block: Affinity) -> Iterator[list[ChainLink]]:
    """The best first. No suspect sentence is in two."""
    shares = block.shares
    gains = block.matched - _CHANCE * block.matched / np.maximum(shares, 1e-9)
    down, across = (_LINK / 2 * mass for mass in (block.suspect_mass, block.source_mass))
    net = gains - down[:, None] - across
    ends: list[_Chain] = []
    for row in np.flatnonzero(net.max(axis=1) > 0).tolist():
        open_ends = [end for end in ends[-6 * _CHOICES :] if row - end.link.suspect <= 2]
        for columns in _choices(net[row], gains[row] - 2 * across - _JOIN):
            here = slice(columns.start, columns.stop)
            mass = (block.suspect_mass[row] + block.source_mass[here].sum()) / 2
            link = ChainLink(row, columns, float(block.matched[row, here].sum()), float(mass))
            gain = gains[row, here].sum() - _LINK * mass - _JOIN * (len(columns) - 1)
            scored = ((end.score - _cost(end.link, link, down, across), end) for end in open_ends)
            score, before = max(chain([(0.0, None)], scored), key=lambda each: each[0])
            ends.append(_Chain(score + float(gain), link, before))
    taken: set[int] = set()
    for end in sorted(ends, key=lambda each: -each.score):
        links = [] if end.link.suspect in taken else end.links()
        last_taken = max((n for n, link in enumerate(links) if link.suspect in taken), default=-1)
        if links := _without_weak_ends(links[last_taken + 1 :]):
            taken.update(range(links[0].suspect, links[-1].suspect + 1))
            yield links


def _blocks(
    source: Sentences, suspect: Sentences, copied: Container[int]
) -> Iterator[tuple[slice, slice]]:
    """Of a long source, only the parts where three sentences in a row come close."""
    count = len(source.words)
    for start in range(0, max(1, len(suspect.words) - _OVERLAP), _BLOCK - _OVERLAP):
        rows = slice(start, min(start + _BLOCK, len(suspect.words)))
        if sum(row not in copied for row in range(rows.start, rows.stop)) < 2:
            continue
        if count <= _BLOCK:
            yield rows, slice(0, count)
            continue
        close = np.pad(closeness(source, suspect, rows, slice(None)), 1, constant_values=-0.3)
        peaks = (close[:-2, :-2] + close[1:-1, 1:-1] + close[2:, 2:]).max(axis=0)
        best = [column for column in np.argsort(-peaks)[:_BLOCK].tolist() if peaks[column] > -0.1]
        for first, end in united((max(0, at - _OVERLAP), at + _OVERLAP) for at in best):
            yield rows, slice(first, min(end, first + 2 * _BLOCK, count))


def _choices(alone: np.ndarray, added: np.ndarray) -> Iterator[range]:
    """The best source sentences, each also with a neighbour that may have been merged with it."""
    for column in np.argsort(-alone)[:_CHOICES].tolist():
        if alone[column] > 0:
            yield range(column, column + 1)
            for beside in (column - 1, column + 1):
                if 0 <= beside < len(added) and added[beside] > 0:
                    yield range(min(column, beside), max(column, beside) + 1)


def _cost(last: ChainLink, link: ChainLink, down: np.ndarray, across: np.ndarray) -> float:
    """Of going on from one link to the next. A split sentence is paid for once."""
    step = link.source.start - last.source[-1]
    passed = _SKIP + float(down[last.suspect + 1]) if link.suspect - last.suspect > 1 else 0
    if abs(step) > _LONGEST_STEP or (step < 0 and link.source.stop > last.source.start):
        return np.inf
    if step == 0:
        return passed + _JOIN - float(across[link.source.start])
    return passed + (_BACK if step < 0 else _SKIP * (step - 1))


def _without_weak_ends(links: list[ChainLink]) -> list[ChainLink]:
    if not links:
        return links
    least = _WEAKEST_END * sum(link.matched for link in links) / sum(link.mass for link in links)
    strong = [at for at, link in enumerate(links) if link.matched >= least * link.mass]
    return links[strong[0] : strong[-1] + 1]


def _margin(counted: Sequence[ChainLink], links: Sequence[ChainLink], block: Affinity) -> float:
    if len({link.source for link in counted}) < 2:
        return -np.inf
    others = block.shares
    for link in links:
        others[link.suspect, link.source] = 0
    rivals = np.mean(
        [others[link.suspect].max() + others[:, link.source].max() for link in counted]
    )
    # The best link may be the one fact that honest texts share.
    rest = sorted(counted, key=lambda link: link.matched - (_CHANCE + _LINK) * link.mass)[:-1]
    new = set(range(links[0].suspect, links[-1].suspect)) - {link.suspect for link in links}
    mass = sum(link.mass for link in rest) + block.suspect_mass[list(new)].sum() / 2
    share = sum(link.matched for link in rest) / mass
    luck = _LUCK / sqrt(min(_MOST_MASS, sum(link.mass for link in counted)))
    background = _RIVAL_WEIGHT * rivals / 2 + _USUAL_WEIGHT * np.median(block.shares)
    return float(share - background - luck - _MORE_FOR_TWO_LINKS * (len(rest) == 1))


def _piece(link: ChainLink, rows: slice, columns: slice, source: Text, suspect: Text) -> Piece:
    row, first = link.suspect + rows.start, link.source.start + columns.start
    in_source, _ = read_sentences(range(first, first + len(link.source)), source)
    in_suspect, _ = read_sentences(range(row, row + 1), suspect)
    stretches = source.stretches[first], suspect.stretches[row]
    return Piece(in_source, in_suspect, stretches, "meaning", 0, link.matched, verbatim=0)


def _parts(pieces: Sequence[Piece], source: Text, suspect: Text) -> Iterator[slice]:
    """No passage runs over what was left out, much that is unmatched, or a change of script."""

    def section(piece: Piece) -> object:
        languages = source.languages[piece.source.first], suspect.languages[piece.suspect.first]
        return piece.stretches, [profile(each).script for each in languages]

    cuts = (
        at
        for at, (last, piece) in enumerate(pairwise(pieces), 1)
        if section(last) != section(piece)
        or not (is_near(last.source, piece.source) and is_near(last.suspect, piece.suspect))
    )
    for first, end in pairwise([0, *cuts, len(pieces)]):
        if pieces[end - 1].suspect.end - pieces[first].suspect.start >= LONG_SENTENCE:
            yield slice(first, end)
