"""Differences of meaning that a high similarity hides."""

from itertools import islice

from .graph import Graph
from .similarity import Comparison, word_key

Deed = tuple[str, str, str]

_UNDERGOERS = frozenset({"obj", "gol", "ben"})
# No real verb has more doers or undergoers, and without a bound pairing them is quadratic.
_MOST_PARTIES = 4


def roles_swapped(comparison: Comparison, mutual: frozenset[str] = frozenset()) -> bool:
    """Whether X does to Y in one graph what Y does to X in the other, and neither says both.

    `mutual` holds the predicates for which that makes no difference, such as "meet".
    """
    first, second = (_deeds(graph) for graph in comparison.graphs)
    alike = comparison.counterparts
    for verb, doer, undergoer in first:
        if (
            doer == undergoer
            or (verb, undergoer, doer) in first
            or verb.partition(" ")[0] in mutual
        ):
            continue
        versions = [(v, d, u) for v in alike(verb) for d in alike(doer) for u in alike(undergoer)]
        if second.isdisjoint(versions) and any((v, u, d) in second for v, d, u in versions):
            return True
    return False


def _deeds(graph: Graph) -> set[Deed]:
    """Each (predicate, doer, undergoer)."""
    doers = [relation for relation in graph.relations if relation.label in ("agt", "aoj")]
    undergoers: dict[object, list[str]] = {relation.head: [] for relation in doers}
    owners = {r.head.word: r.dependent.word for r in graph.relations if r.label in ("pos", "mod")}
    for label, head, dependent, _ in graph.relations:
        if label in _UNDERGOERS and head in undergoers:
            # In "did X's murder", the noun is part of the verb and X undergoes it.
            in_verb = head.word.startswith(dependent.word + " ")
            word = owners.get(dependent.word) if in_verb else dependent.word
            undergoers[head] += [word] if word else []
    return {
        (word_key(verb.word), word_key(doer.word), word_key(undergoer))
        for _, verb, doer, _ in doers
        for undergoer in islice(undergoers[verb], _MOST_PARTIES)
    }


def negation_differs(comparison: Comparison) -> bool:
    """Whether a predicate that both graphs have is negated in only one."""
    first, second = (_polarities(graph) for graph in comparison.graphs)
    for word, polarities in first.items():
        others = [second[other] for other in comparison.counterparts(word) if other in second]
        if others and all(polarities.isdisjoint(other) for other in others):
            return True
    return False


def _polarities(graph: Graph) -> dict[str, set[bool]]:
    polarities: dict[str, set[bool]] = {}
    for node in graph.nodes:
        polarities.setdefault(word_key(node.word), set()).add("not" in node.attributes)
    return polarities
