"""From hits to the pairs of documents that are worth comparing in full."""

from typing import NamedTuple

import numpy as np

from ..measures.overlap import Floats, Ints
from .arrays import Keys, Rows, mixed, ranks, runs, table

# A pair of sentences scores the root of its hits' weight, plus the same for the pairs just before
# and after it. So five rare phrases in one sentence are enough, as is one in each of three.
_LEAST_SCORE = 2.0
# The copies of a story are compared with the closest few, and not all with all.
_MOST_FOR_A_SENTENCE = 3
_MOST_FOR_A_DOCUMENT = 200

# `key` is the document being checked.
CANDIDATE = np.dtype([("key", "<u8"), ("other", "<u8")])
# `key` is a document whose text is wanted, for the candidate that the other two columns name.
REQUEST = np.dtype([("key", "<u8"), ("checked", "<u8"), ("other", "<u8")])

_SENTENCE_BITS = 20
_SENTENCE_MASK = (1 << _SENTENCE_BITS) - 1
_NEXT_IN_BOTH = 1 << _SENTENCE_BITS | 1


class Candidates(NamedTuple):
    """A table of `CANDIDATE`, and the number of pairs that gave way to closer ones."""

    rows: Rows
    capped: int


def choose_candidates(hits: Rows, boilerplate: Rows) -> Candidates:
    """Takes all the `HIT` and `BOILERPLATE` rows of some documents."""
    hits = hits[~np.isin(_sentence_keys(hits), _sentence_keys(boilerplate))]
    pairs, cells, weights = _sentence_pairs(hits)
    scores = _scores(cells, weights)
    good = np.flatnonzero(scores >= _LEAST_SCORE)
    pair = cells[good] >> 2 * _SENTENCE_BITS
    sentence = cells[good] >> _SENTENCE_BITS & _SENTENCE_MASK
    chosen = _closest(pairs, pair, sentence, scores[good])
    return Candidates(pairs.take(chosen), len(np.unique(pair)) - len(chosen))


def requests(candidates: Rows) -> Rows:
    """A table of `REQUEST`, with both documents of each candidate."""
    checked, other = candidates["key"], candidates["other"]
    both = np.concatenate((checked, other))
    return table(REQUEST, both, checked=np.tile(checked, 2), other=np.tile(other, 2))


def _sentence_keys(rows: Rows) -> Keys:
    keys: Keys = rows["key"] + rows["sentence"]
    return keys


def _sentence_pairs(hits: Rows) -> tuple[Rows, Ints, Floats]:
    """The document pairs; in order, a pair's number and two sentences in one cell; their weight."""
    hits = hits.take(np.argsort(mixed(hits["key"]) + hits["other"]))
    starts, sizes = runs(hits["key"], hits["other"])
    # Most pairs share a single phrase, by chance.
    hits, sizes = hits[np.repeat(sizes > 1, sizes)], sizes[sizes > 1]
    starts = np.cumsum(sizes) - sizes
    cells = np.repeat(np.arange(len(sizes)), sizes)
    for column in ("sentence", "other_sentence"):
        cells = cells << _SENTENCE_BITS | hits[column] & _SENTENCE_MASK
    cells, cell = np.unique(cells, return_inverse=True)
    pairs = table(CANDIDATE, hits["key"][starts], other=hits["other"][starts])
    return pairs, cells, np.bincount(cell, hits["weight"], len(cells)).astype(np.float64)


def _scores(cells: Ints, weights: Floats) -> Floats:
    own = np.sqrt(weights)
    scores = own.copy()
    for step in (-_NEXT_IN_BOTH, _NEXT_IN_BOTH):
        place = np.minimum(np.searchsorted(cells, cells + step), len(cells) - 1)
        scores += np.where(cells[place] == cells + step, own[place], 0)
    return scores


def _closest(pairs: Rows, pair: Ints, sentence: Ints, scores: Floats) -> Ints:
    """The numbers of the pairs that are among the best for a sentence, and for their document."""
    document, other = pairs["key"][pair], pairs["other"][pair]
    order = np.lexsort((other, -scores, sentence, document))
    order = order[ranks(document[order], sentence[order]) < _MOST_FOR_A_SENTENCE]
    totals = np.bincount(pair[order], scores[order], len(pairs))
    kept = np.flatnonzero(totals)
    kept = kept[np.lexsort((-totals[kept], pairs["key"][kept]))]
    return kept[ranks(pairs["key"][kept]) < _MOST_FOR_A_DOCUMENT]
