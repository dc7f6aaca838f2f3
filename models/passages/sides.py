"""One document of a pair, cut into sentences and words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

from ..text import sentences, tokens, word_lists

Span = tuple[int, int]

_FIGURES_SHARE = 0.35


@dataclass(frozen=True)
class Side:
    """Ignored text is in no sentence, and cuts the rest into stretches.

    Attributes:
        spans: Where each sentence stands in `text`.
        stretches: The number of each sentence's stretch.
        sentence_words: The normalised words of each sentence.
        words: The same, end to end.
        first_words: Where each sentence starts in `words`, and last, where they end.
    """

    text: str
    spans: list[Span]
    stretches: list[int]
    sentence_words: list[list[str]]
    words: list[str]
    first_words: list[int]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.words)

    def sentence_of(self, word: int) -> int:
        return bisect_right(self.first_words, word) - 1

    def starts_sentence(self, word: int) -> bool:
        return self.first_words[self.sentence_of(word)] == word

    def stretch_around(self, word: int) -> range:
        """The words that no ignored text parts from this one."""
        stretch = self.stretches[self.sentence_of(word)]
        first, end = (
            bisect_right(self.stretches, stretch - 1),
            bisect_right(self.stretches, stretch),
        )
        return range(self.first_words[first], self.first_words[end])

    def word_span(self, word: int) -> Span:
        # Few words ever need their offsets, and finding them for all would double the cost.
        sentence = self.sentence_of(word)
        start, end = self.spans[sentence]
        token = tokens(self.text[start:end])[word - self.first_words[sentence]]
        return start + token.start, start + token.end


def read_side(text: str, ignored: Iterable[Span] = ()) -> Side:
    spans: list[Span] = []
    stretches: list[int] = []
    for stretch, (offset, end) in enumerate(_outside(ignored, len(text))):
        found = sentences(text[offset:end])
        spans += [(offset + start, offset + stop) for start, stop in found]
        stretches += [stretch] * len(found)
    sentence_words = word_lists(text[start:end] for start, end in spans)
    return Side(
        text=text,
        spans=spans,
        stretches=stretches,
        sentence_words=sentence_words,
        words=list(chain.from_iterable(sentence_words)),
        first_words=list(accumulate(map(len, sentence_words), initial=0)),
    )


def is_figures(words: Sequence[str]) -> bool:
    """A dateline, a score or a table's row looks like any other, whoever wrote it."""
    return sum(word[:1].isdigit() for word in words) >= _FIGURES_SHARE * len(words)


def united(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap made one."""
    union: list[Span] = []
    for start, end in sorted(spans):
        if union and start <= union[-1][1]:
            union[-1] = union[-1][0], max(end, union[-1][1])
        else:
            union.append((start, end))
    return union


def _outside(spans: Iterable[Span], length: int) -> Iterator[Span]:
    position = 0
    for start, end in united(spans):
        yield position, start
        position = end
    yield position, length
