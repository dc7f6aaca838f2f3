"""Beam transforms for your own pipelines."""

from .label import Labelled, LabelPairs
from .read import ReadPairs

__all__ = ["LabelPairs", "Labelled", "ReadPairs"]
