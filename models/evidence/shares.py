"""How much of a document is reused from all its sources together."""

from collections.abc import Sequence

from ..passages.candidates import visible_length
from ..records import Result


def combined_share(results: Sequence[Result]) -> float | None:
    """The results have one suspect. Text that several sources have counts once.

    None if all were judged whole.
    """
    largest = max(results, key=lambda result: result.reused_share or 0)
    if not largest.reused_share:
        return largest.reused_share
    reused = position = 0
    passages = (passage for result in results for passage in result.passages)
    for passage in sorted(passages, key=lambda passage: passage.suspect_start):
        reused += visible_length(passage.suspect_text[max(0, position - passage.suspect_start) :])
        position = max(position, passage.suspect_end)
    # The suspect's text may not be at hand, but any one share gives the scale.
    own = sum(visible_length(passage.suspect_text) for passage in largest.passages)
    return min(1.0, largest.reused_share * reused / own)
