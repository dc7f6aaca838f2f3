"""Universal Networking Language graphs, and their notation."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_PLAIN = r'[^\s(),:.@"\\\[\]{}]+'
_PLAIN_WORD = re.compile(rf"{_PLAIN}(?: {_PLAIN})*")


class Node(NamedTuple):
    """A universal word, printed as `word(restriction):id.@attribute`.

    `id` tells apart two nodes that would else be equal.
    """

    word: str
    restriction: str = ""
    attributes: tuple[str, ...] = ()
    id: str = ""


class Relation(NamedTuple):
    label: str
    head: Node
    dependent: Node


@dataclass(frozen=True, slots=True)
class Graph:
    """Relations, and the nodes that stand in none of them."""

    relations: tuple[Relation, ...] = ()
    lone_nodes: tuple[Node, ...] = ()

    @property
    def nodes(self) -> tuple[Node, ...]:
        ends = [node for link in self.relations for node in (link.head, link.dependent)]
        return (*dict.fromkeys(ends), *self.lone_nodes)


def format_graph(graph: Graph) -> str:
    lines = [_format_relation(relation) for relation in graph.relations]
    lines += [f"[W] {_format_node(node)} [/W]" for node in graph.lone_nodes]
    return "\n".join(["{unl}", *lines, "{/unl}"])


def _format_relation(relation: Relation) -> str:
    return f"{relation.label}({_format_node(relation.head)}, {_format_node(relation.dependent)})"


def _format_node(node: Node) -> str:
    text = node.word
    if not _PLAIN_WORD.fullmatch(text):
        text = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if node.restriction:
        text += f"({node.restriction})"
    if node.id:
        text += f":{node.id}"
    return text + "".join(f".@{attribute}" for attribute in node.attributes)
