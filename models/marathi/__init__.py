"""Marathi: roots, and the enconverter from sentences to UNL graphs."""

from .enconverter import Analysis, Link, Word, analyse, enconvert
from .lexicon import mutual_predicates
from .morphology import content_roots, is_devanagari, root

__all__ = [
    "Analysis",
    "Link",
    "Word",
    "analyse",
    "content_roots",
    "enconvert",
    "is_devanagari",
    "mutual_predicates",
    "root",
]
