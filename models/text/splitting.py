"""Cuts text into sentences."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise

from ..languages.profile import profiles
from ..languages.scripts import of_all_scripts
from .characters import INVISIBLE, LETTERS_AND_DIGITS, MARKS
from .spans import Span
from .spelling import normalise
from .tokenising import words

# A longer sentence is cut at a comma or a space, which keeps the cost of measuring it bounded.
MAX_SENTENCE_LENGTH = 1000

# No editor or printed page wraps lines wider than this.
_WIDEST_WRAP = 132
_LONGEST_ABBREVIATION = 12

STOPS = of_all_scripts("stops")
_STOP = re.compile(f"[{STOPS}](?:[{STOPS}]|[\"'’”»)\\]](?![^\\s{STOPS}\"'’”»)\\]]))*")
_NEW_LINES = "\n\r\f\v\x1c-\x1e\x85\u2028\u2029"
_POSSIBLE_END = re.compile(f"[{STOPS}{_NEW_LINES}]")
_LETTER = re.compile(f"[{LETTERS_AND_DIGITS}]")
_IN_WORD = re.compile(f"[{LETTERS_AND_DIGITS}{MARKS}{INVISIBLE}]*")
_ONE_LETTER = re.compile(f"[^\\W\\d][{MARKS}]*")
_SIGNS = re.compile(f"[{MARKS}{INVISIBLE}]{{0,8}}")


def sentences(text: str) -> list[Span]:
    """The start and end of each sentence. Every sentence holds a word, and every word is in one."""
    if len(text) <= MAX_SENTENCE_LENGTH and not _POSSIBLE_END.search(text, 0, len(text) - 1):
        return [_trimmed(text, 0, len(text))] if _LETTER.search(text) else []
    cuts = {0, len(text), *_line_ends(text)}
    cuts.update(stop.end() for stop in _STOP.finditer(text) if _ends_sentence(text, stop))
    pieces: Iterable[Span] = pairwise(sorted(cuts))
    if len(text) > MAX_SENTENCE_LENGTH:
        pieces = chain.from_iterable(_pieces(text, *each) for each in pieces)
    return [_trimmed(text, start, end) for start, end in pieces if _LETTER.search(text, start, end)]


def _line_ends(text: str) -> Iterator[int]:
    """Line breaks end sentences, except where a paragraph was wrapped to a width."""
    lines = f"{text} ".splitlines(keepends=True)
    if len(lines) == 1:
        return
    lengths = list(map(len, map(str.strip, lines)))
    width = sorted(lengths)[len(lengths) * 19 // 20]
    wrapped = width <= _WIDEST_WRAP and _STOP.search(text)
    full = max(25, 0.6 * width)
    for end, (length, following) in zip(
        accumulate(map(len, lines)), pairwise(lengths), strict=False
    ):
        if not (wrapped and length >= full and following):
            yield end


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    start, end = stop.span()
    following = text[end : end + 1]
    if stop[0] != ".":
        return not (stop[0] == "?" and following.isascii() and following.isalnum())
    behind = text[max(0, start - _LONGEST_ABBREVIATION) : start]
    word = _last_word(behind.rpartition(" ")[2])
    if word[-1:].isdigit():
        numbers_a_list = len(word) < 3 and behind.removesuffix(word).rstrip(" ")[-1:] in "\n"
        return not following.isdigit() and not numbers_a_list
    if following.isascii() and following.isalnum() and word.isascii():
        # As in example.com, unless it is only the space before a capital that is missing.
        return following.isupper() and word.islower() and not _is_abbreviation(word)
    return not _is_abbreviation(word)


@lru_cache(maxsize=1 << 14)
def _last_word(text: str) -> str:
    return text[len(text) - _run_length(_IN_WORD, text[::-1]) :]


@lru_cache(maxsize=1 << 14)
def _is_abbreviation(typed: str) -> bool:
    word = normalise(typed)
    is_initial = word not in _listed("not_initials") and bool(_ONE_LETTER.fullmatch(word))
    return is_initial or word in _listed("abbreviations")


@cache
def _listed(name: str) -> frozenset[str]:
    """In all languages, since a text is split before its language is known, and may mix them."""
    return frozenset(words(" ".join(each.lists.get(name, "") for each in profiles().values())))


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MAX_SENTENCE_LENGTH:
        half, limit = start + MAX_SENTENCE_LENGTH // 2, start + MAX_SENTENCE_LENGTH - 8
        gaps = (text.rfind(gap, half, limit) + 1 for gap in (", ", " "))
        cut = next(filter(None, gaps), None) or limit + _run_length(_SIGNS, text[limit : limit + 8])
        yield start, cut
        start = cut
    yield start, end


def _run_length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
