"""Two graphs and what matches between them, in a form that a page can draw."""

from collections.abc import Mapping
from typing import NamedTuple

from ..synonyms import Synonyms
from .graph import Graph, Relation, format_graph
from .similarity import CREDIT, KINDS, MatchKind, compare_graphs
from .skeleton import word_key

# Two relations, as indexes into each graph's `relations`, and how they match.
_Match = tuple[int, int, MatchKind]


class Edge(NamedTuple):
    """`head` and `dependent` index the nodes. Relations that match share a `number`, from 1."""

    label: str
    head: int
    dependent: int
    number: int | None
    match: MatchKind | None


class Drawing(NamedTuple):
    """A node is a word and its attributes."""

    nodes: list[tuple[str, tuple[str, ...]]]
    edges: list[Edge]
    notation: str


def matched_graphs(first: Graph, second: Graph, synonyms: Synonyms) -> tuple[Drawing, Drawing]:
    in_first: dict[int, tuple[int, MatchKind]] = {}
    in_second: dict[int, tuple[int, MatchKind]] = {}
    # A relation may match several. It takes the number of its best match.
    count = 0
    for one, other, kind in _matches(first, second, synonyms):
        known = in_first.get(one) or in_second.get(other)
        count += known is None
        tag = known[0] if known else count, kind
        in_first.setdefault(one, tag)
        in_second.setdefault(other, tag)
    return _drawing(first, in_first), _drawing(second, in_second)


def _matches(first: Graph, second: Graph, synonyms: Synonyms) -> list[_Match]:
    """The best first."""
    comparison = compare_graphs([first], [second], synonyms)
    matching = comparison.matching
    ones = matching.first.place[matching.relations.first].tolist()
    others = matching.second.place[matching.relations.second].tolist()

    def rank(match: _Match) -> tuple[object, ...]:
        one, other, kind = match
        ends = zip(_ends(first.relations[one]), _ends(second.relations[other]), strict=True)
        # Among equals, a word itself comes before its synonyms.
        return -CREDIT[kind], one, [(word != own, word) for own, word in ends], other

    return sorted(zip(ones, others, [KINDS[k] for k in comparison.kinds], strict=True), key=rank)


def _ends(relation: Relation) -> tuple[str, str]:
    return word_key(relation.head.word), word_key(relation.dependent.word)


def _drawing(graph: Graph, matched: Mapping[int, tuple[int, MatchKind]]) -> Drawing:
    places = {node: index for index, node in enumerate(dict.fromkeys(graph.nodes))}
    edges = [
        Edge(label, places[head], places[dependent], *matched.get(index, (None, None)))
        for index, (label, head, dependent) in enumerate(graph.relations)
    ]
    return Drawing([(node.word, node.attributes) for node in places], edges, format_graph(graph))
