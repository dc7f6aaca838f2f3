"""Reads the inflected forms of words that the lexicon lists."""

from .lexicon import Lexicon, Reading, StemRule

VOWELS = "ािीुूेैोौंआईऊएओ"
_PLURAL = frozenset({"pl"})
_ENDING_NOTES = frozenset({"sure", "rare"})
_BARE_STEM = Reading("", "VERB", form="imperative", features=frozenset({"imperative", "rare"}))
_UNCHANGED = StemRule(("",), "", "")


def read_listed(word: str, tables: Lexicon) -> Reading | None:
    reading = tables.words.get(word)
    verb = _verb(word, tables)
    if reading is None:
        if verb and "rare" not in verb[1].features:
            return conjugate(*verb)
        marker = tables.markers.get(word)
        if marker and (len(word) > 3 or "free" in marker.features):
            return Reading(word, "POST", case=marker.case)
        reading = _unmarked(word, tables) or _marked(word, tables)
    if verb is None:
        return reading
    return reading._replace(verb=conjugate(*verb)) if reading else conjugate(*verb)


def _verb(word: str, tables: Lexicon) -> tuple[Reading, Reading] | None:
    """A listed verb and its ending."""
    endings, stems = tables.verb_endings, tables.verb_stems
    if word in tables.irregular_verbs:
        verb, suffix = tables.irregular_verbs[word]
        return verb, endings.get(suffix, _BARE_STEM)
    for stem, ending in endings.splits(word):
        if stem in stems:
            return stems[stem], ending
    return (stems[word], _BARE_STEM) if word in stems else None


def conjugate(verb: Reading, ending: Reading) -> Reading:
    features = verb.features | ending.features - _ENDING_NOTES
    suffixes = (ending.root.rstrip("-"),) if ending.root else ()
    return Reading(verb.root, verb.tag, verb.kind, "", ending.form, features, suffixes)


def add_marker(stem: Reading, marker: Reading, plural: bool) -> Reading:
    features = stem.features | _PLURAL if plural else stem.features
    suffixes = stem.suffixes + marker.suffixes
    return Reading(stem.root, stem.tag, stem.kind, marker.case, stem.form, features, suffixes)


def _marked(word: str, tables: Lexicon) -> Reading | None:
    for stem, marker in tables.markers.splits(word):
        if stem[-1] == "्":
            continue
        if "short" in marker.features and stem[-1] not in VOWELS and len(marker.root) == 1:
            continue
        if reading := _oblique(stem, tables):
            if _is_used_as_name(stem, reading, marker):
                reading = reading._replace(kind="", features=frozenset())
            return add_marker(reading, marker, stem[-1] == "ं")
    return None


def _is_used_as_name(stem: str, noun: Reading, marker: Reading) -> bool:
    """A common noun would have changed its stem: प्रकाशाने is "by light", प्रकाशने by Prakash."""
    unchanged = stem == noun.root and (stem[-1] == "ा" or stem[-1] not in VOWELS)
    return unchanged and marker.case in ("erg", "dat") and noun.kind in ("thing", "action")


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
    return conjugate(*verb) if verb else noun


def split_stem(stem: str, tables: Lexicon) -> tuple[str, StemRule]:
    splits = tables.stem_rules.splits(stem)
    return splits[0] if splits else (stem, _UNCHANGED)


def _noun(stem: str, tables: Lexicon) -> Reading | None:
    """The listed noun, or else adjective, adverb or number, of which this is a stem."""
    base, rule = split_stem(stem, tables)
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
    if word[-1] not in VOWELS:  # Only the length of a vowel can be amiss: पोलिस.
        return tables.noun_stems.get(word)
    feminine = tables.noun_stems.get(word[:-3] + "ी") if word.endswith("्या") else None
    noun = feminine or _noun(word[:-1] if word.endswith(("ां", "ीं")) else word, tables)
    if noun is None or noun.tag != "NOUN":
        return None
    if word.endswith(("ां", "ीं")) or (word.endswith("्या") and noun.root[-1] in "ाे"):
        return noun._replace(case="oblique")
    return None if "name" in noun.features else noun.with_feature("pl")
