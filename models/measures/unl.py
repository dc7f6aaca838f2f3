"""Measures on the UNL graphs of sentences, where their language has an analyser."""

import numpy as np

from ..languages import analyser
from ..languages.unl import GraphComparison, Vocabulary
from .pairs import Measures, SentencePairs


def measure(pairs: SentencePairs) -> Measures:
    if not (parser := analyser(pairs.language)):
        return {}
    # A sentence that stands in many pairs, as those of documents do, is parsed once.
    distinct = list(dict.fromkeys(pairs.texts))
    vocabulary = Vocabulary()
    parsed = dict(zip(distinct, parser.skeletons(distinct, vocabulary), strict=True))
    skeletons = [parsed[text] for text in pairs.texts]
    comparison = GraphComparison(skeletons[::2], skeletons[1::2], vocabulary, pairs.synonyms)
    if not pairs.extended:
        return {"unl": comparison.similarity()}
    relations, words = comparison.relations_matched(), comparison.words_matched()
    return {
        "unl": comparison.similarity(),
        "unl_relations_least": relations.min(axis=0),
        "unl_relations_most": relations.max(axis=0),
        "unl_words_least": words.min(axis=0),
        "unl_words_most": words.max(axis=0),
        "roles_swapped": comparison.roles_swapped().astype(np.float64),
        "unl_negation": comparison.negation_differs().astype(np.float64),
    }
