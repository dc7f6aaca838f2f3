"""Keeps highlights off the inside of a letter cluster, where a cut would break its shape."""

import unicodedata

from .words import Span

_VIRAMA = 9
_ZWJ = "\u200d"
_ZWNJ = "\u200c"
# No real cluster is longer, and a pile of marks must not cost its length at every cut.
_LONGEST_CLUSTER = 32


def whole_clusters(text: str, span: Span) -> Span:
    """Widens the span to the ends of the clusters that it cuts."""
    start, end = span
    starts = range(start, start - _LONGEST_CLUSTER, -1)
    ends = range(end, end + _LONGEST_CLUSTER)
    return (
        next((at for at in starts if _is_boundary(text, at)), start),
        next((at for at in ends if _is_boundary(text, at)), end),
    )


def _is_boundary(text: str, at: int) -> bool:
    if not 0 < at < len(text):
        return True
    before, after = text[at - 1], text[at]
    if before.isspace() or after.isspace():
        return not (_extends(after) and before == " ")
    if _extends(after) or (_is_flag_letter(before) and _is_flag_letter(after)):
        return False
    if before == _ZWJ:
        return unicodedata.category(after) not in ("Lo", "So")
    return not (unicodedata.combining(before) == _VIRAMA and after.isalpha())


def _extends(character: str) -> bool:
    return (
        unicodedata.category(character).startswith("M")
        or character in (_ZWJ, _ZWNJ)
        or "\U0001f3fb" <= character <= "\U0001f3ff"  # Skin tones.
        or "\U000e0020" <= character <= "\U000e007f"  # The tags of a region's flag.
    )


def _is_flag_letter(character: str) -> bool:
    return "\U0001f1e6" <= character <= "\U0001f1ff"
