"""Marathi's `Analyser`: roots, and the enconverter from sentences to UNL graphs."""

from .enconverter import Analysis, analyse, enconvert, skeletons
from .morphology import content_roots, is_devanagari, root

__all__ = [
    "Analysis",
    "analyse",
    "content_roots",
    "enconvert",
    "is_devanagari",
    "root",
    "skeletons",
]
