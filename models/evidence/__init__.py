"""What a reviewer needs beside a verdict: the words that changed, and the reason in a sentence."""

from .explaining import Evidence, Excerpt, explain, hidden_spans
from .words import Span

__all__ = ["Evidence", "Excerpt", "Span", "explain", "hidden_spans"]
