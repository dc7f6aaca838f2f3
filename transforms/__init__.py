"""Beam transforms for your own pipelines."""

from .label import Labelled, LabelPairs
from .read import ReadDocuments, ReadPairs

__all__ = ["LabelPairs", "Labelled", "ReadDocuments", "ReadPairs"]
