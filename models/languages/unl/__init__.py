"""Universal Networking Language: graphs of what sentences mean, and their similarity."""

from .graph import Graph, Node, Relation, format_graph
from .similarity import GraphComparison, compare_graphs
from .skeleton import Skeleton, Vocabulary, to_skeleton, word_key

__all__ = [
    "Graph",
    "GraphComparison",
    "Node",
    "Relation",
    "Skeleton",
    "Vocabulary",
    "compare_graphs",
    "format_graph",
    "to_skeleton",
    "word_key",
]
