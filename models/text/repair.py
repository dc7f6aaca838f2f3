"""Turns a text as given into the text that a reader sees, and keeps the way back."""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from .characters import JOINERS
from .disguises import first_block, lookalikes, separators
from .legacy_fonts import legacy_words
from .markup import colour_codes, entities, tags
from .spans import Span

# Each gives its edits in order, and sees the text as those before it have left it.
_REPAIRS = (entities, tags, colour_codes, legacy_words, separators, lookalikes)
# Nearly all Indic text is in one script, with nothing odd in it, and one pass shows that.
_PLAIN = {
    block: re.compile(
        f"(?:[{chr(block << 7)}-{chr((block << 7) + 127)}\n\r -%'-;=-@\\[-`{{-~\xa0।॥‘’“”–—…]++"
        f"|(?<={chr(block << 7 | 0x4D)})[{JOINERS}])*+"
    ).fullmatch
    for block in range(0x900 >> 7, 0xD80 >> 7)
}


class Repaired(NamedTuple):
    """For each repair that changed anything, `changes` has its edits' spans after and before."""

    given: str
    body: str
    changes: tuple[tuple[list[Span], list[Span]], ...] = ()
    warnings: tuple[str, ...] = ()

    def given_span(self, start: int, end: int) -> Span:
        """Where a span of `body` stands in `given`. An edit that it cuts is taken in whole."""
        for after, before in reversed(self.changes):
            if (at := bisect_right(after, start, key=lambda span: span[0]) - 1) >= 0:
                beyond = start - after[at][1]
                start = before[at][1] + beyond if beyond >= 0 else before[at][0]
            if (at := bisect_left(after, end, key=lambda span: span[0]) - 1) >= 0:
                end = before[at][1] + max(0, end - after[at][1])
        return start, end


def repair(given: str) -> Repaired:
    if (block := first_block(given)) and _PLAIN[block](given):
        return Repaired(given, given)
    causes: dict[str, int] = {}
    body, changes = given, []
    for find_edits in _REPAIRS:
        parts: list[str] = []
        after, before = [], []
        position = shift = 0
        for start, end, text, warning in find_edits(body):
            causes[warning] = causes.get(warning, 0) + 1
            parts += body[position:start], text
            after.append((start + shift, start + shift + len(text)))
            before.append((start, end))
            position, shift = end, shift + len(text) - (end - start)
        if parts:
            body = "".join([*parts, body[position:]])
            changes.append((after, before))
    warnings = (warning.format(count) for warning, count in causes.items() if warning)
    return Repaired(given, body, tuple(changes), tuple(warnings))
