"""From a result and its two texts to the evidence. Offsets count code points of the whole texts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..passages.sides import united
from ..records import Passage, PassageKind, Result
from ..text.characters import HIDDEN
from ..text.tokenising import WORD
from .clusters import whole_clusters
from .reasons import document_reason, passage_reason, sentence_reason, verdict
from .words import Span, Wording, word_differences

_HIDDEN_RUN = re.compile(f"(?!^\ufeff)[{HIDDEN}]+")


class Excerpt(NamedTuple):
    """Part of a text, with the words in it that the other text lacks or has elsewhere."""

    start: int
    end: int
    changed: tuple[Span, ...]
    moved: tuple[Span, ...]


class Counterparts(NamedTuple):
    """A passage, or with no `kind`, the two texts of a pair judged whole."""

    kind: PassageKind | None
    score: float
    reason: str
    source: Excerpt
    suspect: Excerpt


@dataclass(frozen=True, slots=True)
class Evidence:
    verdict: str
    reason: str
    counterparts: tuple[Counterparts, ...]


def explain(result: Result, source: str, suspect: str) -> Evidence:
    if result.reused_share is not None:
        passages = (_explain_passage(passage, source, suspect) for passage in result.passages)
        return Evidence(verdict(result), document_reason(result), tuple(passages))
    first, second = word_differences(source, suspect)
    reason = sentence_reason(result, first, second)
    sides = _excerpt(source, 0, len(source), first), _excerpt(suspect, 0, len(suspect), second)
    return Evidence(verdict(result), reason, (Counterparts(None, result.score, reason, *sides),))


def hidden_spans(text: str) -> tuple[Span, ...]:
    """Where characters that are drawn as nothing stand: the whole word, if inside one."""
    runs = [run.span() for run in _HIDDEN_RUN.finditer(text)]
    if not runs:
        return ()
    words = (word.span() for word in WORD.finditer(text) if _HIDDEN_RUN.search(word[0]))
    return _in_whole_clusters(text, united([*runs, *words]))


def _explain_passage(passage: Passage, source: str, suspect: str) -> Counterparts:
    first, second = word_differences(
        source[passage.source_start : passage.source_end],
        suspect[passage.suspect_start : passage.suspect_end],
    )
    return Counterparts(
        passage.kind,
        passage.score,
        passage_reason(passage.kind, first, second),
        _excerpt(source, passage.source_start, passage.source_end, first),
        _excerpt(suspect, passage.suspect_start, passage.suspect_end, second),
    )


def _excerpt(text: str, start: int, end: int, wording: Wording) -> Excerpt:
    changed, moved = (
        _in_whole_clusters(text, ((start + left, start + right) for left, right in spans))
        for spans in (wording.changed, wording.moved)
    )
    return Excerpt(*whole_clusters(text, (start, end)), changed, moved)


def _in_whole_clusters(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(whole_clusters(text, span) for span in spans)
