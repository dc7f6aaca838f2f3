"""Measures on the UNL graphs of Marathi sentences."""

from collections.abc import Iterator

import numpy as np

from ..languages import profile
from .batch import Measures, SentencePairs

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
    names = ("unl", *EXTENDED) if pairs.extended else ("unl",)
    rows = np.array(list(_rows(pairs)), np.float64).reshape(-1, len(names))
    return dict(zip(names, rows.T, strict=True))


def _rows(pairs: SentencePairs) -> Iterator[tuple[float, ...]]:
    # Imported here, so that other languages don't pay for loading Marathi.
    from ..marathi import enconvert_with_deeds, roles_swapped
    from ..unl import Comparison, Synonyms

    synonyms = pairs.synonyms or Synonyms()
    meanings = {text: enconvert_with_deeds(text) for text in dict.fromkeys(pairs.texts)}
    for source, suspect in zip(pairs.texts[::2], pairs.texts[1::2], strict=True):
        (graph, deeds), (other_graph, other_deeds) = meanings[source], meanings[suspect]
        comparison = Comparison(graph, other_graph, synonyms)
        if not pairs.extended:
            yield (comparison.similarity(),)
            continue
        yield (
            comparison.similarity(),
            *sorted(comparison.relations_matched()),
            *sorted(comparison.words_matched()),
            roles_swapped(deeds, other_deeds, comparison.counterparts),
            comparison.negation_differs(),
        )
