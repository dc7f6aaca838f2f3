"""Reads words that the lexicon doesn't list, from their endings alone."""

import re

from .inflection import VOWELS, add_marker, conjugate, split_stem
from .lexicon import Lexicon, Reading

_UNLISTED = frozenset({"unlisted"})
_NUMBER = re.compile(r"[\d.]+")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
# These end as a converb does.
_ABLATIVES = ("तून", "हून", "धून", "सून", "कडून", "वरून")


def read_number(word: str) -> Reading:
    return Reading(word, "NUM", "time" if _YEAR.fullmatch(word) else "")


def guess(word: str, tables: Lexicon) -> Reading:
    verb = _guess_verb(word, tables)
    if verb and "sure" in verb[1].features and not word.endswith(_ABLATIVES):
        return conjugate(*verb)
    for stem, marker in tables.markers.splits(word):
        if _can_take(stem, marker):
            reading = add_marker(_guess_oblique(stem, tables), marker, stem[-1] == "ं")
            break
    else:
        reading = _guess_noun(word, tables, before_marker=False)
    return reading._replace(verb=conjugate(*verb)) if verb else reading


def _can_take(stem: str, marker: Reading) -> bool:
    """Whether an unlisted word is likelier this stem and marker than a word that ends alike."""
    if stem[-1] == "्":
        return False
    if stem[-1].isascii():
        return True
    if "short" not in marker.features:
        return len(stem) > 2
    if len(marker.root) == 1:
        return len(stem) > 3 and stem.endswith(("ा", "ां", "े", "ें", "ीं", "ी"))
    if marker.root in ("ना", "नी"):
        return len(stem) > 2 and stem[-1] == "ं"
    return len(stem) > 2 and (stem[-1] in VOWELS or marker.root in ("ला", "ने", "नं", "हून"))


def _guess_oblique(stem: str, tables: Lexicon) -> Reading:
    verb = _guess_verb(stem + "-", tables) if stem.endswith(("्या", "्यां")) else None
    if verb:
        return conjugate(*verb)
    if stem.endswith("ें"):  # Surnames keep their vowel: शिंदें-नी.
        return Reading(stem[:-1], "NOUN", "person", features=_UNLISTED)
    return _guess_noun(stem.removesuffix("ं"), tables, before_marker=True)


def _guess_verb(word: str, tables: Lexicon) -> tuple[Reading, Reading] | None:
    for start, ending in tables.verb_endings.splits(word):
        stem = start[:-1] if start.endswith("वि") else start
        if len(stem) > 2 and len(ending.root) > 1 and stem[-1] not in VOWELS + "्":
            # Causatives are the one open class of verbs.
            if stem.endswith("व") and ending.form in ("perfect", "finite"):
                ending = ending._replace(features=ending.features | {"sure"})
            return Reading(stem + "णे", "VERB", "transitive", features=_UNLISTED), ending
    return None


def _guess_noun(stem: str, tables: Lexicon, *, before_marker: bool) -> Reading:
    if number := _NUMBER.match(stem):  # 2014 before a marker, or an ordinal such as 25व्या.
        return read_number(number[0])
    base, rule = split_stem(stem, tables)
    for replacement in rule.replacements:
        word = base + replacement
        for cut in range(2, len(word) - 2 - (word == stem)):
            last = tables.noun_stems.get(word[cut:])
            if last and "name" not in last.features and not last.case and word[cut - 1] != "्":
                return Reading(word[:cut] + last.root, "NOUN", last.kind, features=_UNLISTED)
    word = base + (rule.before_marker if before_marker else rule.alone) if len(base) > 1 else stem
    for start, like in tables.derivations.splits(word):
        if len(start) > 1 and (like.tag == "NOUN" or not before_marker):
            return Reading(word, like.tag, like.kind, features=_UNLISTED)
    return Reading(word, "NOUN", features=_UNLISTED)
