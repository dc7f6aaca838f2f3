"""Measures on the UNL graphs of Marathi sentences."""

from typing import TYPE_CHECKING

import numpy as np

from ..languages import profile
from .batch import Measures, SentencePairs

if TYPE_CHECKING:
    from ..unl import Comparison

EXTENDED = (
    "unl_relations_least",
    "unl_relations_most",
    "unl_words_least",
    "unl_words_most",
    "roles_swapped",
    "unl_negation",
)


def measure(pairs: SentencePairs) -> Measures:
    if not profile(pairs.language).has_analyser:
        return {}
    # Imported here, so that other languages don't pay for loading Marathi.
    from ..marathi import enconvert
    from ..unl import Comparison, Synonyms

    synonyms = pairs.synonyms or Synonyms()
    graphs = {text: enconvert(text) for text in dict.fromkeys(pairs.texts)}
    rows = []
    for source, suspect in zip(pairs.texts[::2], pairs.texts[1::2], strict=True):
        comparison = Comparison(graphs[source], graphs[suspect], synonyms)
        rows.append((comparison.similarity(), *(_extended(comparison) if pairs.extended else ())))
    names = ("unl", *EXTENDED) if pairs.extended else ("unl",)
    return dict(zip(names, np.array(rows, np.float64).reshape(-1, len(names)).T, strict=True))


def _extended(comparison: "Comparison") -> tuple[float, ...]:
    from ..marathi import mutual_predicates
    from ..unl import negation_differs, roles_swapped

    return (
        *sorted(comparison.relations_matched()),
        *sorted(comparison.words_matched()),
        roles_swapped(comparison, mutual_predicates()),
        negation_differs(comparison),
    )
