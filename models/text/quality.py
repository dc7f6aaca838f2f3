"""Tells text that can't be checked, so that it never reads as "nothing copied"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..errors import RecordError
from .characters import HIDDEN
from .tokenising import WORD

_LOST_LETTERS = "\x00\ufffd\ue000-\uf8ff"
# One search clears nearly all Indic text; only the rest gets a closer look.
_WORTH_A_LOOK = re.compile(f"[A-Za-z?\xa1-\xff{HIDDEN}{_LOST_LETTERS}]")
_UNUSUAL = re.compile("[^\u0900-\u0dff \u200c\u200d]+")
_HIDDEN = re.compile(f"(?![\x00])[{HIDDEN}]")
# A lost glyph, or Indic UTF-8 that was read as Windows-1252.
_DAMAGE = re.compile(f"[{_LOST_LETTERS}]+|\\(cid:\\d+\\)|à[¤-µ]")
# Excel saves "CSV" in an encoding that has no Indic letters.
_LOST_WORD = re.compile(r"""(?<![^\s"'(])\?{2,}""")
# PDFs store glyphs in the order they are drawn, which puts some vowel signs before their letter.
_STRAY_VOWEL_SIGN = re.compile(" [िਿিિெேைെേൈ]")

# Fonts such as Kruti Dev, AnmolLipi, Bamini and ML-TT draw Indic letters for Latin keys.
_LEGACY_SPELLING = re.compile(
    r"[a-z][A-Z]|[A-Za-z][;\[\]{}<>^`~\\|][A-Za-z]|^[;\[{][a-z]|[A-Za-z][¡-¿]|[¡-¿][A-Za-z]"
    r"|[bcdfgjklmnpqrstvwxz]{5}|[jq][^aeiou\W]|^(?![AEIOUaeiou])[A-Za-z][b-df-hj-np-tv-xz]+[;/]?$"
)
# Addresses, code, acronyms, and names such as iPhone and YouTube.
_NOT_PROSE = re.compile(
    r"://|www\.|[@#=_(]|^[A-Z]+s?$|^(?:Mrs?|Ms|Dr|St|Rs|vs|km|kg|cm|mm|pm)$"
    r"|^(?:[a-z]|Mc)?(?:[A-Z](?=[a-z]*[aeiou]|n\b)[a-z]+|[A-Z]{2,})++(?:['’]s)?[,.]?$"
)
_FIRST_INDIC = "\u0900"
_LEAST_LEGACY_WORDS, _LEGACY_SHARE = 3, 0.45
_LEGACY_RUN = 16


def plainly_sound(texts: Sequence[str]) -> list[bool]:
    """Which of the texts, if they have words, surely pass `check_text` with no warning."""
    doubts = map(_WORTH_A_LOOK.search, texts), map(_STRAY_VOWEL_SIGN.search, texts)
    return [not (odd or stray) for odd, stray in zip(*doubts, strict=True)]


def check_text(text: str) -> list[str]:
    """Returns warnings for a reviewer.

    Raises:
        RecordError: The text has no words, is in a legacy font, or is mostly damaged.
    """
    warnings = _check_question_marks(text) if "??" in text else []
    if not WORD.search(text):
        raise RecordError("no words", "the text is empty, or only punctuation")
    stray_signs = len(_STRAY_VOWEL_SIGN.findall(text))
    if stray_signs < 3 and not _WORTH_A_LOOK.search(text):
        return []
    chunks = text.split()
    unusual = " ".join(_UNUSUAL.findall(text.removeprefix("\ufeff")))
    warnings += _check_damage(len(_DAMAGE.findall(unusual)), stray_signs, len(chunks))
    warnings += _check_font(chunks)
    if hidden := len(_HIDDEN.findall(unusual)):
        warnings.append(f"hidden characters: {hidden}, ignored in comparing")
    return warnings


def _check_question_marks(text: str) -> list[str]:
    lost, detail = len(_LOST_WORD.findall(text)), "words were saved as question marks"
    if lost >= max(2, len(text.split()) / 4):
        raise RecordError("lost letters", f"not checked: {detail}; save the original as UTF-8")
    return [f"lost letters: {lost} {detail}"] if lost > 1 else []


def _check_damage(lost: int, stray_signs: int, word_count: int) -> list[str]:
    if stray_signs < max(3, word_count / 50):
        stray_signs = 0
    damaged = lost + stray_signs
    detail = f"letters are lost or out of order in {damaged} place{'s' * (damaged != 1)}"
    if damaged >= max(5, word_count / 10):
        raise RecordError("damaged extraction", f"not checked: {detail}; extract the text again")
    return [f"damaged extraction: {detail}"] if damaged else []


def looks_like_legacy_font(text: str) -> bool:
    """In whole or in part."""
    try:
        return bool(_check_font(text.split()))
    except RecordError:
        return True


def _check_font(chunks: list[str]) -> list[str]:
    if sum(map(_is_legacy_spelling, filter(_FIRST_INDIC.__gt__, chunks))) < _LEAST_LEGACY_WORDS:
        return []
    odd = [each < _FIRST_INDIC and _is_legacy_spelling(each) for each in chunks]
    if sum(odd) >= _LEGACY_SHARE * len(odd):
        raise RecordError(
            "legacy font",
            "not checked: this looks like a legacy font that is not known; convert it to Unicode",
        )
    if sum(odd) <= _LEGACY_RUN / 2:
        return []
    runs = (odd[start : start + _LEGACY_RUN] for start in range(0, len(odd), _LEGACY_RUN // 2))
    if any(sum(run) > _LEGACY_RUN / 2 for run in runs):
        return ["legacy font: part of the text is not Unicode, and was not checked"]
    return []


@lru_cache(maxsize=1 << 16)
def _is_legacy_spelling(chunk: str) -> bool:
    return bool(_LEGACY_SPELLING.search(chunk)) and not _NOT_PROSE.search(chunk)
