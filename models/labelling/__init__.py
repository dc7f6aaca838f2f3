"""The way of a pair: prepare, measure, judge. The Beam job calls the same three steps."""

from .labeller import Labeller, compare

__all__ = ["Labeller", "compare"]
