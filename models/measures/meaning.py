"""Negations and numbers: small changes of wording that change what a sentence says."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from operator import eq
from os.path import commonprefix

import numpy as np

from ..languages.grammar import Grammar, grammar
from .alignment import Alignment
from .overlap import Floats

# With more changed words than this, beside numbers, a pair differs in more than a negation.
_MOST_CHANGED = 8
_SHORTEST_NEGATED = 3


def meaning(alignment: Alignment, language: str) -> dict[str, Floats]:
    """The `only_` measures are 1 where nothing else tells the sentences apart."""
    rules, words = grammar(language), alignment.words
    negations = alignment.total(alignment.negates)
    changed = alignment.total((alignment.similarity < 1) & ~alignment.is_number).sum(axis=1)
    has_numbers = alignment.total(alignment.is_number).any(axis=1)
    numbers, only = np.zeros((len(changed), 3)), np.zeros((len(changed), 2))
    for pair in np.flatnonzero(has_numbers | (changed <= _MOST_CHANGED)).tolist():
        sides = words[2 * pair : 2 * pair + 2]
        values = [rules.numerals.values(side) if has_numbers[pair] else [] for side in sides]
        numbers[pair] = _compare_numbers(*values)
        if changed[pair] <= _MOST_CHANGED and sides[0] != sides[1]:
            only[pair] = _sole_differences(sides, values, rules)
    return {
        "identical": np.fromiter(map(eq, alignment.texts[::2], alignment.texts[1::2]), float),
        "shared_numbers": np.log1p(numbers[:, 0]),
        "left_numbers": np.log1p(numbers[:, 1:]),
        "number_differs": numbers[:, 1:].all(axis=1).astype(float),
        "negation_differs": ((negations[:, 0] > 0) != (negations[:, 1] > 0)).astype(float),
        "only_negation": only[:, 0],
        "only_number": only[:, 1],
    }


def _compare_numbers(first: list[Decimal], second: list[Decimal]) -> tuple[int, int, int]:
    """How many numbers are shared, and how many each side has to itself."""
    one, other = set(first), set(second)
    if len(first) != len(second) and _digits(first) == _digits(second):  # 10.30 and 10:30
        return len(one), 0, 0
    own, others = one - other, other - one
    # "One" is also the article, so it counts only against another number.
    if own | others == {1}:
        return len(one & other), 0, 0
    return len(one & other), len(own), len(others)


def _digits(values: list[Decimal]) -> str:
    return "".join(map(str, values)).replace(".", "")


def _sole_differences(
    sides: Sequence[list[str]], values: Sequence[list[Decimal]], rules: Grammar
) -> tuple[bool, bool]:
    """Whether a negation, and whether a number, differs in sentences that else say the same."""
    plain = [[word for word in side if not rules.numerals.is_number(word)] for side in sides]
    first, second = Counter(plain[0]), Counter(plain[1])
    own, others = list((first - second).elements()), list((second - first).elements())
    prefixed = _take_prefixed(own, others, rules) + _take_prefixed(others, own, rules)
    negation = (prefixed + sum(map(rules.negates, own + others))) % 2 == 1
    reordered = plain[0] == plain[1] and values[0] != values[1] and len(values[0]) == len(values[1])
    unshared = _compare_numbers(*values)[1:]
    number = reordered or all(unshared) or (any(unshared) and not own and not others)
    if (negation or number) and _same_but_for_form(own, others, rules):
        return negation, number
    return False, False


def _take_prefixed(words: list[str], others: list[str], rules: Grammar) -> int:
    """Removes each word that is one of `others` with a negative prefix, and that other."""
    taken = 0
    for word in [each for each in words if each.startswith(rules.negative_prefixes)]:
        for base in (word.removeprefix(prefix) for prefix in rules.negative_prefixes):
            if len(base) >= _SHORTEST_NEGATED and base in others:
                words.remove(word)
                others.remove(base)
                taken += 1
                break
    return taken


def _same_but_for_form(own: list[str], others: list[str], rules: Grammar) -> bool:
    """Whether each word is a negation, an auxiliary, or a form of a word on the other side.

    A negated verb may keep no more than its first letter (வந்தார், வரவில்லை; won, didn't win), so
    that is enough for one word a side. Antonyms fail this: "didn't win" may well mean "lost".
    """
    for words, opposite in ((own, others), (others, own)):
        stems = set(map(rules.stem, opposite))
        kept = [
            max((len(commonprefix([word, other])) for other in opposite), default=0)
            for word in words
            if not (word in rules.auxiliaries or rules.negates(word) or rules.stem(word) in stems)
        ]
        if 0 in kept or sum(length < _SHORTEST_NEGATED for length in kept) > 1:
            return False
    return True
