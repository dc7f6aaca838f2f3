"""One spelling for what readers take as the same word."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from .characters import INVISIBLE

_ZWJ = "\u200d"
_NUKTAS = "\u093c\u0a3c\u09bc\u0abc"


def _table(rules: str) -> dict[str, str]:
    return dict(rule.split(">") for rule in rules.split())


# A joiner changes the letter in these, so they are read before invisible characters are dropped.
_JOINED_LETTERS = {
    **{f"{base}്{_ZWJ}": chillu for base, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)},
    f"र्{_ZWJ}य": "ऱ्य",
    f"र्{_ZWJ}ह": "ऱ्ह",
    f"ত্{_ZWJ}": "ৎ",
}

# Sequences that draw the same as the letter on the right, and that NFKC leaves apart.
_RIVAL_ENCODINGS = {
    **_table("अा>आ अो>ओ अौ>औ अॉ>ऑ अॅ>ॲ आे>ओ आै>औ आॅ>ऑ एे>ऐ एॅ>ॲ ऍ>ॲ"),
    **_table("ाे>ो ाै>ौ ाॅ>ॉ ेा>ो ैा>ौ ॅा>ॉ ॅं>ँ"),
    **_table("ਅਾ>ਆ ਅੈ>ਐ ਅੌ>ਔ ੲਿ>ਇ ੲੀ>ਈ ੲੇ>ਏ ੳੁ>ਉ ੳੂ>ਊ ੳੋ>ਓ"),
    **_table("ஶ்ரீ>ஸ்ரீ அா>ஆ அூ>ஆ ாெ>ொ ாே>ோ"),
    **_table("ഇൗ>ഈ ഉൗ>ഊ എെ>ഐ ഒാ>ഓ ഒൗ>ഔ െെ>ൈ ാെ>ൊ ാേ>ോ ൌ>ൗ ൻ്റ>ന്റ ൎ>ർ"),
    **_table("অা>আ અા>આ અે>એ અૈ>ઐ અો>ઓ અૌ>ઔ"),
}

_DIGITS = {
    chr(zero + value): str(value)
    for zero in (0x660, 0x6F0, *range(0x966, 0xD67, 0x80))
    for value in range(10)
}
# Cyrillic and Greek letters that pass for Latin ones, a known way to dodge checkers.
_LOOKALIKES = dict(zip("аеорсухіјѕкмнвтαορνικ", "aeopcyxijskmhbtaopvik", strict=True))

# Spellings that differ on the page, but that writers use for one another.
_LOOSE_LETTERS = str.maketrans(
    _DIGITS | _LOOKALIKES | dict.fromkeys(f"{_NUKTAS},", "") | _table("ऩ>न ऴ>ळ ँ>ं ੰ>ਂ ਁ>ਂ ’>' :>ः")
)
_LOOSE_SPELLINGS = _table("ॉं>ां ു്>് ൻറ>ന്റ")

_VOWEL_SIGNS = "\u093e-\u094c\u0a3e-\u0a4c"
_NASAL_SIGNS = "\u0901\u0902\u0a01\u0a02\u0a70\u0a71"
_INDIC_SIGNS = "".join(
    sign for sign in map(chr, range(0x900, 0xD80)) if unicodedata.category(sign).startswith("M")
)

_RIVAL_ENCODING = re.compile("|".join(_RIVAL_ENCODINGS))
_INVISIBLE = re.compile(f"[{INVISIBLE}]+")
_SIGNS_IN_A_ROW = re.compile(f"[{_INDIC_SIGNS}]{{2,}}")
_NASAL_BEFORE_VOWEL = re.compile(f"([{_NASAL_SIGNS}]+)([{_VOWEL_SIGNS}]+)")
_NASAL_CONJUNCT = re.compile("ङ्(?=[कखगघ])|ञ्(?=[चछजझ])|ण्(?=[टठडढ])|न्(?=[टडतथदधस])|म्(?=[पफबभ])")
# A visarga that ends a word can't be told from a colon.
_FINAL_VISARGA = re.compile("ः(?![\u0900-\u0963])")

# Most words are plain syllables that no rule touches, and one match is enough to tell.
CONSONANTS = "क-नप-ळव-ह" + "ਕ-ਲਵਸਹੜ" + "க-வஷ-ஹ" + "ക-ഺ" + "ক-হ" + "ક-હ" + "క-హ" + "ಕ-ಹ"
PLAIN_SIGNS = "ा-ॄे-ैो-्" + "ਾ-੍" + "ா-்" + "ാ-ോ്ൗ" + "া-্" + "ા-્" + "ా-్" + "ಾ-್"
VOWELS = "अ-ऋए-ऑओऔ" + "ਅ-ਔ" + "ஃ-ஔ" + "അ-ഔൺ-ൿ" + "অ-ঔ" + "અ-ઔ" + "అ-ఔ" + "ಅ-ಔ"
PLAIN_NASALS = "ंਂੱംংંంಂ"
_PLAIN = re.compile(
    f"(?:[{CONSONANTS}]++(?:[{PLAIN_SIGNS}][{PLAIN_NASALS}]?|[{PLAIN_NASALS}])?"
    f"|[{VOWELS}][{PLAIN_NASALS}]?)++"
)


def canonical(text: str) -> str:
    """Gives each letter one encoding and drops invisible characters; the text looks the same."""
    return text if _PLAIN.fullmatch(text) else _settled(_unify_encodings, _visible(text))


def normalise(text: str) -> str:
    """Spells words for comparing: `canonical`, and case, digits, nuktas and nasals folded too."""
    text = _visible(text)
    if text.isascii() and ":" not in text:
        return text.lower().replace(",", "")
    if _PLAIN.fullmatch(text) and not has_rivalled_cluster(text):
        return text
    return _settled(_loosen, text)


def join_letters(text: str) -> str:
    """Gives letters that were typed with a joiner their own code points."""
    return _replace(text, _JOINED_LETTERS) if _ZWJ in text else text


def has_rivalled_cluster(text: str) -> bool:
    """Whether plain syllables make a cluster that `normalise` spells another way."""
    return "ൻറ" in text or ("्" in text and bool(_NASAL_CONJUNCT.search(text)))


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", join_letters(text))


def _unify_encodings(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    text = _RIVAL_ENCODING.sub(lambda found: _RIVAL_ENCODINGS[found[0]], text)
    return _SIGNS_IN_A_ROW.sub(_tidy_signs, text)


def _loosen(text: str) -> str:
    text = _replace(canonical(text).casefold().translate(_LOOSE_LETTERS), _LOOSE_SPELLINGS)
    return _FINAL_VISARGA.sub("", _NASAL_CONJUNCT.sub("ं", text))


def _settled(step: Callable[[str], str], text: str) -> str:
    """Repeats a step until it changes nothing, since one rule can open the way for another."""
    while (changed := step(text)) != text:
        text = changed
    return text


def _replace(text: str, table: Mapping[str, str]) -> str:
    for old, new in table.items():
        if old in text:
            text = text.replace(old, new)
    return text


def _tidy_signs(run: re.Match[str]) -> str:
    """Signs typed twice, or in the wrong order, draw just like the right ones."""
    return _NASAL_BEFORE_VOWEL.sub(r"\2\1", "".join(dict.fromkeys(run[0])))
