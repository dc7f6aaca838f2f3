"""How much of a document is shared with all the others together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..passages.candidates import visible_length
from ..records import Passage, Result


def combined_share(results: Sequence[Result]) -> float | None:
    """The results have one suspect. Text that several sources have counts once.

    None if all were judged whole.
    """
    largest = max(results, key=lambda result: result.reused_share or 0)
    if not largest.reused_share:
        return largest.reused_share
    reused = _covered(passage for result in results for passage in result.passages)
    # The suspect's text may not be at hand, but any one share gives the scale.
    return min(1.0, largest.reused_share * reused / _covered(largest.passages))


def turned_round(result: Result, source_length: int) -> Result:
    """The same passages and their share, with the source as the suspect.

    `source_length` leaves out white space.
    """
    passages = tuple(
        replace(
            each,
            source_start=each.suspect_start,
            source_end=each.suspect_end,
            source_text=each.suspect_text,
            suspect_start=each.source_start,
            suspect_end=each.source_end,
            suspect_text=each.source_text,
        )
        for each in result.passages
    )
    return replace(result, passages=passages, reused_share=_covered(passages) / source_length)


def _covered(passages: Iterable[Passage]) -> int:
    covered = position = 0
    for passage in sorted(passages, key=lambda passage: passage.suspect_start):
        covered += visible_length(passage.suspect_text[max(0, position - passage.suspect_start) :])
        position = max(position, passage.suspect_end)
    return covered
