"""From a word to its root, by stripping in layers: clitic, postposition, case, oblique stem."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ..text import canonical, normalise
from .lexicon import Lexicon, Reading, StemRule, lexicon

CACHED_WORDS = 1 << 17
LONGEST_WORD = 48
LONGEST_SUFFIX = 12
_DEVANAGARI_LETTER = re.compile("[\u0904-\u0939]")
_DEVANAGARI_WORD = re.compile("[\u0900-\u097f0-9.,:]+")
# Where the end of an unlisted word is likelier a clitic than its own: not so in लोकशाही or मॅच.
_CLITIC = re.compile(r".{4}(?:(?<!शा|वा|्र|रो|दे)ही|[ाीे]च|सुद्धा|देखील)$")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_VOWELS = "ािीुूेैोौंआईऊएओ"
_PLURAL = frozenset({"pl"})
_UNLISTED = frozenset({"unlisted"})
_ENDING_NOTES = frozenset({"sure", "rare"})
_BARE_STEM = Reading("", "VERB", form="imperative", features=frozenset({"imperative", "rare"}))


def root(word: str) -> str:
    """The dictionary form of one normalised word, normalised."""
    return read(word).root


def content_roots(words: Sequence[str]) -> list[str]:
    """The roots of normalised words, less stop words unless there is nothing else.

    Negations, numbers and words in other scripts are kept.
    """
    return [kept for kept in map(_content_root, words) if kept] or [root(word) for word in words]


@lru_cache(CACHED_WORDS)
def _content_root(word: str) -> str:
    reading = read(word)
    return "" if "stop" in reading.features or reading.tag == "POST" else reading.root


@lru_cache(CACHED_WORDS)
def read(word: str) -> Reading:
    """The likeliest reading of one normalised word."""
    if len(word) > LONGEST_WORD or not _DEVANAGARI_LETTER.search(word):
        if word[:1].isdigit():
            return Reading(word, "NUM", "time" if _YEAR.fullmatch(word) else "")
        return Reading(word, "NOUN", features=frozenset({"foreign"}))
    tables = lexicon()
    reading = _listed(word, tables) or _with_clitic(word, tables) or _guess(word, tables)
    if _is_direct(word, reading):
        return reading._replace(features=reading.features | {"direct"})
    return reading


def _is_direct(word: str, reading: Reading) -> bool:
    """Whether it is a modifier in the form that goes with an unmarked noun: मोठा, त्याचे, हा."""
    if reading.tag == "ADJ" and not reading.root.endswith("ा"):
        return False
    inflects = reading.case in ("gen", "within") or reading.form == "participle"
    inflects = inflects or reading.tag == "ADJ" or bool(reading.features & {"det", "quotative"})
    return inflects and word[-1] in "ाीें" and not word.endswith(("्या", "शा", "ाही", "ोणी", "लही"))


def is_devanagari(word: str) -> bool:
    return _DEVANAGARI_WORD.fullmatch(canonical(word)) is not None


def spell(root: str, typed: str) -> str:
    """A normalised root as the dictionary spells it, or failing that as it was typed."""
    tables = lexicon()
    if root in tables.words or root in tables.spellings or len(typed) > LONGEST_WORD:
        return tables.spellings.get(root, root)
    if typed.startswith(root) and "ः" not in typed:
        return root
    typed = canonical(typed)
    for end in range(len(typed), 0, -1):
        start = normalise(typed[:end])
        if root.startswith(start):
            return typed[:end] + root[len(start) :]
    return root


def _listed(word: str, tables: Lexicon) -> Reading | None:
    reading = tables.words.get(word)
    verb = _verb(word, tables)
    if reading is None:
        if verb and "rare" not in verb[1].features:
            return _inflect(*verb)
        marker = tables.markers.get(word)
        if marker and (len(word) > 3 or "free" in marker.features):
            return Reading(word, "POST", case=marker.case)
        reading = _unmarked(word, tables) or _marked(word, tables)
    if verb is None:
        return reading
    return reading._replace(verb=_inflect(*verb)) if reading else _inflect(*verb)


def _verb(word: str, tables: Lexicon) -> tuple[Reading, Reading] | None:
    """A listed verb and its ending."""
    endings, stems = tables.verb_endings, tables.verb_stems
    if word in tables.irregular_verbs:
        verb, ending = tables.irregular_verbs[word]
        return verb, endings.get(ending, _BARE_STEM)
    for cut in range(len(word) - 1, 1, -1):
        if word[:cut] in stems and word[cut:] in endings:
            return stems[word[:cut]], endings[word[cut:]]
    return (stems[word], _BARE_STEM) if word in stems else None


def _inflect(verb: Reading, ending: Reading) -> Reading:
    features = verb.features | ending.features - _ENDING_NOTES
    suffixes = (ending.root.rstrip("-"),) if ending.root else ()
    return Reading(verb.root, verb.tag, verb.kind, "", ending.form, features, suffixes)


def _splits(word: str, tables: Lexicon) -> Iterator[tuple[str, Reading]]:
    """Each way to take a case marker off, longest marker first."""
    markers = tables.markers
    for cut in range(max(1, len(word) - LONGEST_SUFFIX), len(word)):
        if word[cut:] in markers and word[cut - 1] != "्":
            yield word[:cut], markers[word[cut:]]


def _mark(stem: Reading, marker: Reading, plural: bool) -> Reading:
    features = stem.features | _PLURAL if plural else stem.features
    suffixes = stem.suffixes + marker.suffixes
    return Reading(stem.root, stem.tag, stem.kind, marker.case, stem.form, features, suffixes)


def _marked(word: str, tables: Lexicon) -> Reading | None:
    for stem, marker in _splits(word, tables):
        if "short" in marker.features and stem[-1] not in _VOWELS and len(marker.root) == 1:
            continue
        if reading := _oblique(stem, tables):
            return _mark(reading, marker, stem[-1] == "ं")
    return None


def _oblique(stem: str, tables: Lexicon) -> Reading | None:
    """The listed word that has this stem before a case marker."""
    stem = stem.removesuffix("ः")
    if stem in tables.obliques:
        return tables.obliques[stem]
    if stem.endswith("च्या") and len(stem) > 4:  # त्याच्या-कडे
        return _oblique(stem[:-4], tables)
    noun = _noun(stem.removesuffix("ं"), tables)
    if noun and noun.tag == "NOUN" and not stem.endswith(("ल्या", "ण्या")):
        return noun
    verb = _verb(stem + "-", tables) if stem.endswith(("्या", "्यां")) else None
    return _inflect(*verb) if verb else noun


def _stem_rule(stem: str, tables: Lexicon) -> tuple[str, StemRule] | None:
    if stem[-1:] in _VOWELS:
        for cut in range(max(1, len(stem) - 6), len(stem)):
            if stem[cut:] in tables.stem_rules:
                return stem[:cut], tables.stem_rules[stem[cut:]]
    return None


def _noun(stem: str, tables: Lexicon) -> Reading | None:
    """The listed noun, or else adjective, adverb or number, of which this is a stem."""
    base, rule = _stem_rule(stem, tables) or (stem, StemRule(("",), "", ""))
    other = None
    for replacement in rule.replacements:
        word = base + replacement
        reading = tables.noun_stems.get(word) or tables.words.get(word)
        if reading and reading.tag == "NOUN":
            return reading
        if reading and reading.tag in ("ADJ", "ADV", "NUM") and len(word) > 2:
            other = other or reading
    return other


def _unmarked(word: str, tables: Lexicon) -> Reading | None:
    """A plural, or an oblique stem that stands alone."""
    if word in tables.obliques:
        return tables.obliques[word]._replace(case="oblique")
    feminine = tables.noun_stems.get(word[:-3] + "ी") if word.endswith("्या") else None
    noun = feminine or _noun(word[:-1] if word.endswith(("ां", "ीं")) else word, tables)
    if noun is None or noun.tag != "NOUN":
        return None
    if word[-1] not in _VOWELS:  # Only the length of a vowel was amiss: पोलिस.
        return noun
    if word.endswith(("ां", "ीं")) or (word.endswith("्या") and noun.root[-1] in "ाे"):
        return noun._replace(case="oblique")
    return None if "name" in noun.features else noun._replace(features=noun.features | _PLURAL)


def _with_clitic(word: str, tables: Lexicon) -> Reading | None:
    if not word.endswith(tables.clitics):
        return None
    clitic = next(clitic for clitic in tables.clitics if word.endswith(clitic))
    host = word.removesuffix(clitic)
    if len(host) < 2 or host[-1] == "्":
        return None
    reading = read(host)
    if "unlisted" in reading.features and not reading.suffixes and not _CLITIC.search(word):
        return None
    return reading._replace(suffixes=(*reading.suffixes, clitic))


def _guess(word: str, tables: Lexicon) -> Reading:
    verb = _guess_verb(word, tables)
    if verb and "sure" in verb[1].features and not word.endswith(("तून", "हून", "धून", "सून", "कडून")):
        return _inflect(*verb)
    for stem, marker in _splits(word, tables):
        if _can_take(stem, marker):
            reading = _mark(_guess_oblique(stem, tables), marker, stem[-1] == "ं")
            break
    else:
        reading = _guess_noun(word, tables, before_marker=False)
    return reading._replace(verb=_inflect(*verb)) if verb else reading


def _can_take(stem: str, marker: Reading) -> bool:
    """Whether an unlisted word is likelier this stem and marker than a word that ends alike."""
    if stem[-1].isascii():
        return True
    if "short" not in marker.features:
        return len(stem) > 2
    if len(marker.root) == 1:
        return len(stem) > 3 and stem.endswith(("ा", "ां", "े", "ें", "ीं", "ी"))
    if marker.root in ("ना", "नी"):
        return len(stem) > 2 and stem[-1] == "ं"
    return len(stem) > 2 and (stem[-1] in _VOWELS or marker.root in ("ला", "ने", "नं", "हून"))


def _guess_oblique(stem: str, tables: Lexicon) -> Reading:
    verb = _guess_verb(stem + "-", tables) if stem.endswith(("्या", "्यां")) else None
    if verb:
        return _inflect(*verb)
    if stem.endswith("ें"):  # Surnames keep their vowel: शिंदें-नी.
        return Reading(stem[:-1], "NOUN", "person", features=_UNLISTED)
    return _guess_noun(stem.removesuffix("ं"), tables, before_marker=True)


def _guess_verb(word: str, tables: Lexicon) -> tuple[Reading, Reading] | None:
    for cut in range(max(3, len(word) - 7), len(word) - 1):
        ending = tables.verb_endings.get(word[cut:])
        if ending and (word[cut - 1] not in _VOWELS + "्" or word[cut - 2 : cut] == "वि"):
            stem = word[:cut].removesuffix("ि")
            if stem.endswith(("व", "ाव")) and ending.form in ("perfect", "finite"):
                ending = ending._replace(features=ending.features | {"sure"})
            return Reading(stem + "णे", "VERB", "transitive", features=_UNLISTED), ending
    return None


def _guess_noun(stem: str, tables: Lexicon, *, before_marker: bool) -> Reading:
    if stem[0].isdigit():  # 2014 before a marker, or an ordinal such as 25व्या.
        return read(_DEVANAGARI_LETTER.split(stem)[0])
    base, rule = _stem_rule(stem, tables) or (stem, StemRule(("",), "", ""))
    for replacement in rule.replacements:
        word = base + replacement
        for cut in range(2, len(word) - 2 - (word == stem)):
            last = tables.noun_stems.get(word[cut:])
            if last and "name" not in last.features and not last.case and word[cut - 1] != "्":
                return Reading(word[:cut] + last.root, "NOUN", last.kind, features=_UNLISTED)
    word = base + (rule.before_marker if before_marker else rule.alone) if len(base) > 1 else stem
    for cut in range(max(2, len(word) - 7), len(word) - 1):
        like = tables.derivations.get(word[cut:])
        if like and (like.tag == "NOUN" or not before_marker):
            return Reading(word, like.tag, like.kind, features=_UNLISTED)
    return Reading(word, "NOUN", features=_UNLISTED)
