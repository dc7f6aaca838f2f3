"""From shared phrases to the pairs of sentences that share them."""

from typing import NamedTuple

import numpy as np

from .arrays import Rows, ranges, table
from .postings import shared_postings

# A phrase in more documents is a hot key: each is paired with the earliest alone, and not with all.
# That keeps the work linear, and a story with a thousand copies still leads back to its source.
MOST_DOCUMENTS = 16

# `key` is the document being checked.
HIT = np.dtype(
    [
        ("key", "<u8"),
        ("other", "<u8"),
        ("sentence", "<u4"),
        ("other_sentence", "<u4"),
        ("weight", "<f4"),
    ]
)


class Hits(NamedTuple):
    rows: Rows
    hot_keys: int


def find_hits(checked: Rows, reference: Rows, *, with_each_other: bool) -> Hits:
    """Takes tables of `PHRASE`, and gives one of `HIT`."""
    rows, is_checked, starts, sizes = shared_postings(checked, reference, least=2)
    first, size = np.repeat(starts, sizes), np.repeat(sizes, sizes)
    partners = np.arange(len(rows)) - first
    if not with_each_other:
        references_before = np.cumsum(~is_checked) - ~is_checked
        partners = references_before - references_before[first]
    partners = np.where(size > MOST_DOCUMENTS, np.minimum(partners, 1), partners) * is_checked
    one, other = np.repeat(np.arange(len(rows)), partners), ranges(first, partners)
    hits = table(
        HIT,
        rows["document"][one],
        other=rows["document"][other],
        sentence=rows["sentence"][one],
        other_sentence=rows["sentence"][other],
        weight=np.minimum(size[one] - 1, MOST_DOCUMENTS) ** -0.5,
    )
    return Hits(hits, int((sizes > MOST_DOCUMENTS).sum()))
