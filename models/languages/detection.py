"""The script settles the language, and runs of letters do where languages share one."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import repeat

from .codes import UNDETERMINED
from .letters import surprise
from .profile import profiles

# Indian writing borrows English words freely, and English hardly any in an Indic script.
_LATIN_WEIGHT = 0.3


def detect_language(words: Sequence[str]) -> str:
    """The best guess from normalised words, however few; "und" for a script with no profile."""
    candidates = _written_in(_main_script(words)) if words else []
    if len(candidates) < 2:
        return next(iter(candidates), UNDETERMINED)
    native = [word for word in words if not word.isascii()]
    return min(candidates, key=lambda code: sum(map(surprise, native, repeat(code))))


def _main_script(words: Sequence[str]) -> str:
    first, last = _script(min(words)[0]), _script(max(words)[0])
    if first and first == last:
        return first
    scripts: dict[str, float] = {}
    for letter, count in Counter([word[0] for word in words]).items():
        if script := _script(letter):
            weight = _LATIN_WEIGHT if script == "LATIN" else 1
            scripts[script] = scripts.get(script, 0) + weight * count
    return max(scripts, key=scripts.__getitem__, default="")


@cache
def _script(letter: str) -> str:
    return "" if letter.isdigit() else unicodedata.name(letter, "").partition(" ")[0]


@cache
def _written_in(script: str) -> list[str]:
    return [code for code, each in profiles().items() if script and each.script.upper() == script]
