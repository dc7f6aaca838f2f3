"""Word-level differences between two texts, in O(n log n) however long they are."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..text import Token, tokens

Span = tuple[int, int]

# A repeated word is paired with the occurrence that has the same neighbours, so that of two
# "not"s the one that was added is the one marked. Each entry is (words before, words after).
_CONTEXTS = ((3, 3), (1, 1), (1, 0), (0, 1), (0, 0))


@dataclass(frozen=True, slots=True)
class Wording:
    """One side of a difference. Neighbouring words share a span.

    Attributes:
        kept: How many of its `words` the other side has too.
        changed: The words that the other side lacks.
        moved: The fewest kept words that must move to give the other side's order.
    """

    words: int
    kept: int
    changed: tuple[Span, ...]
    moved: tuple[Span, ...]


def word_differences(source: str, suspect: str) -> tuple[Wording, Wording]:
    """Words are compared in their normalised spelling."""
    first, second = tokens(source), tokens(suspect)
    partners = _pair_up([token.text for token in first], [token.text for token in second])
    in_order = _longest_rise([partners[index] for index in sorted(partners)])
    moved = {index: other for index, other in partners.items() if other not in in_order}
    return (
        _wording(first, set(partners), moved.keys()),
        _wording(second, set(partners.values()), moved.values()),
    )


def _pair_up(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    partners: dict[int, int] = {}
    for before, after in _CONTEXTS:
        taken = set(partners.values())
        waiting: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
        for index, context in _in_context(second, before, after, taken):
            waiting[context].append(index)
        for index, context in _in_context(first, before, after, set(partners)):
            if others := waiting.get(context):
                partners[index] = others.popleft()
    return partners


def _in_context(
    words: Sequence[str], before: int, after: int, skipped: set[int]
) -> Iterable[tuple[int, tuple[str, ...]]]:
    padded = ("",) * before + tuple(words) + ("",) * after
    width = before + 1 + after
    return ((at, padded[at : at + width]) for at in range(len(words)) if at not in skipped)


def _longest_rise(values: Sequence[int]) -> set[int]:
    """The longest increasing subsequence of distinct values, by patience sorting."""
    tops: list[int] = []
    previous: dict[int, int | None] = {}
    for value in values:
        pile = bisect_left(tops, value)
        previous[value] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [value]
    rise = set()
    last = tops[-1] if tops else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise


def _wording(words: Sequence[Token], kept: set[int], moved: Iterable[int]) -> Wording:
    changed = (index for index in range(len(words)) if index not in kept)
    return Wording(len(words), len(kept), _spans(words, changed), _spans(words, sorted(moved)))


def _spans(words: Sequence[Token], indexes: Iterable[int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    last = None
    for index in indexes:
        start = spans.pop()[0] if last == index - 1 else words[index].start
        spans.append((start, words[index].end))
        last = index
    return tuple(spans)
