"""From Marathi text to a UNL graph: tag, group verbs, chunk, attach, then choose relations."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..text import normalise
from ..text.characters import INVISIBLE
from ..text.tokenising import WORD
from ..unl import Graph, Node, Relation
from .clauses import attach_clauses
from .lexicon import Reading
from .morphology import CACHED_WORDS, read, spell
from .phrases import chunk
from .roles import assign_roles
from .tagging import tag
from .units import VERBAL, Unit
from .verb_groups import group_verbs

ATTRIBUTES = frozenset(
    "entry past present future progress complete continue begin custom not pl passive "  # noqa: SIM905
    "imperative obligation ability want intention permission".split()
)
# A longer run of words is analysed in pieces, which keeps the cost of any text linear.
LONGEST_SENTENCE = 120
_WORDS_AND_GAPS = re.compile(f"({WORD.pattern})")
_SPACES = re.compile(rf"[\s{INVISIBLE}]+")
_STOPS = frozenset(".?!।॥|")
_NOUN_CLASSES = {"body": "organization", "": "thing"}
_VERB_CLASSES = {"unaccusative": "occur", "dative": "be", "copula": "be"}
_OTHER_CLASSES = {"ADJ": "aoj>thing", "DET": "mod<thing", "ADV": "icl>how", "NUM": "icl>number"}
# One root stands for several pronouns, which the graph must tell apart.
_PRONOUNS = {("तो", "fem"): "ती", ("तो", "pl"): "ते", ("मी", "pl"): "आम्ही", ("तू", "pl"): "तुम्ही"}

_Description = tuple[str, str, str, tuple[str, ...], tuple[str, ...], bool]


class Word(NamedTuple):
    """A word of the text.

    Attributes:
        text: As typed, from `start` to `end`.
        root: In dictionary spelling.
        stem: What is left of the normalised word once the suffixes are stripped.
        suffixes: What was stripped, from the stem outwards.
        features: Its case or verb form, then tense, number and the like.
        stop: Whether it is a stop word.
    """

    text: str
    start: int
    end: int
    root: str
    stem: str
    tag: str
    suffixes: tuple[str, ...]
    features: tuple[str, ...]
    stop: bool


class Link(NamedTuple):
    """A relation between two words, by their indexes."""

    label: str
    head: int
    dependent: int


@dataclass(frozen=True, slots=True)
class Analysis:
    """`relations[i]` is `graph.relations[i]`, by word."""

    words: tuple[Word, ...]
    relations: tuple[Link, ...]
    graph: Graph


def analyse(text: str) -> Analysis:
    """Analyses any text; what can't be attached is left as lone nodes of the graph."""
    units = _units(text)
    links, graph = _graph(_parse(units))
    words = [
        Word(unit.typed, *match.span(), *_describe(unit.typed, unit.reading))
        for unit, match in zip(units, WORD.finditer(text), strict=True)
    ]
    return Analysis(tuple(words), links, graph)


def enconvert(text: str) -> Graph:
    """The graph of `analyse`, without the cost of describing the words."""
    return _graph(_parse(_units(text)))[1]


@lru_cache(CACHED_WORDS)
def _describe(typed: str, word: Reading) -> _Description:
    features = dict.fromkeys(filter(None, (word.form, word.case, *_attributes(word.features))))
    stop = "stop" in word.features or word.tag == "POST"
    whole = normalise(typed)
    stem = spell(whole[: len(whole) - sum(map(len, word.suffixes))], typed)
    return spell(word.root, typed), stem, word.tag, word.suffixes, tuple(features), stop


@lru_cache(CACHED_WORDS)
def _read_typed(typed: str) -> Reading:
    return read(normalise(typed))


def _units(text: str) -> list[Unit]:
    pieces = _WORDS_AND_GAPS.split(text)
    units = []
    for index, (typed, gap) in enumerate(zip(pieces[1::2], pieces[2::2], strict=True)):
        unit = Unit(index, typed, _read_typed(typed))
        if gap == "-":
            unit.features |= {"hyphen"}
        elif gap != " " and not _is_abbreviation(unit, gap):
            unit.pause = _SPACES.sub("", gap)
        units.append(unit)
    return units


def _is_abbreviation(unit: Unit, gap: str) -> bool:
    short = len(unit.root) < 3 or (
        len(unit.root) < 5 and (unit.is_name or "title" in unit.features)
    )
    return gap.rstrip(" ") == "." and short and not unit.form and not unit.reading.verb


def _sentences(units: list[Unit]) -> Iterator[list[Unit]]:
    start = 0
    for end, unit in enumerate(units, 1):
        # A stop inside a quotation doesn't end the sentence that quotes it.
        if unit.pause[-1:] in _STOPS or end - start == LONGEST_SENTENCE:
            yield units[start:end]
            start = end
    yield units[start:]


def _parse(units: list[Unit]) -> list[Unit]:
    """The units that are nodes of the graph, attached."""
    nodes = []
    for sentence in _sentences(units):
        kept = chunk(group_verbs(tag(sentence)))
        assign_roles(attach_clauses(kept), kept)
        kept = [unit for unit in kept if unit.tag not in ("CONJ", "PART")]
        if entry := next((unit for unit in kept if unit.head is None), None):
            entry.features |= {"entry"}
        nodes += kept
    return nodes or units


def _graph(units: list[Unit]) -> tuple[tuple[Link, ...], Graph]:
    nodes = {
        unit: _node(unit.root, unit.typed, unit.tag, unit.kind, unit.features) for unit in units
    }
    for unit in units:
        if unit.complement in nodes:
            word, *rest = nodes[unit]
            nodes[unit] = Node(f"{nodes[unit.complement].word} {word}", *rest)
    if len(set(nodes.values())) < len(nodes):
        _number_repeats(nodes)

    rows = []
    for unit in units:
        if unit.head in nodes:
            head, dependent = (unit, unit.head) if unit.inverted else (unit.head, unit)
            relation = Relation(unit.label, nodes[head], nodes[dependent])
            rows.append((relation, Link(unit.label, head.index, dependent.index)))
    # Sorted, so that the order of the words leaves no trace.
    rows.sort()
    heads = {unit.head for unit in units}
    lone = sorted([nodes[unit] for unit in units if unit.head not in nodes and unit not in heads])
    return tuple([row[1] for row in rows]), Graph(tuple([row[0] for row in rows]), tuple(lone))


def _number_repeats(nodes: dict[Unit, Node]) -> None:
    totals = Counter(nodes.values())
    seen: Counter[Node] = Counter()
    for unit, node in nodes.items():
        if totals[node] > 1:
            seen[node] += 1
            nodes[unit] = node._replace(id=f"{seen[node]:02}")


@lru_cache(CACHED_WORDS)
def _node(root: str, typed: str, tag: str, kind: str, features: frozenset[str]) -> Node:
    word = spell(root, typed)
    if tag == "PRON":
        word = next(
            (name for (r, mark), name in _PRONOUNS.items() if r == root and mark in features), word
        )
    if tag in VERBAL:
        restriction = f"icl>{_VERB_CLASSES.get(kind, 'do')}"
    elif tag in _OTHER_CLASSES:
        restriction = _OTHER_CLASSES[tag]
    else:
        restriction = f"{'iof' if 'name' in features else 'icl'}>{_NOUN_CLASSES.get(kind, kind)}"
    return Node(word, restriction, _attributes(features))


@lru_cache(CACHED_WORDS)
def _attributes(features: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(features & ATTRIBUTES, key=lambda name: (name != "entry", name)))
