"""Who does what to whom."""

from collections.abc import Mapping
from functools import cache

from .lexicon import read_table
from .units import NOMINAL, Unit

_AGENTS = frozenset({"agt", "aoj"})
# A place is the patient in "won over Australia", and a source in "took from him".
_PATIENTS = frozenset({"obj", "gol", "ben", "plc", "src", "bas"})


def find_predications(words: Mapping[Unit, int]) -> dict[tuple[int, int, int], tuple[str, str]]:
    """By the words of a predicate, its agent and its patient, the cases of the last two."""
    agents = {u.head: u for u in words if u.label in _AGENTS and u.head and not u.inverted}
    found = {}
    for unit in words if agents else ():
        # What is done to someone's book is done to them.
        link = unit.head if unit.case == "gen" and unit.head else unit
        if link.label not in _PATIENTS or unit.tag not in {"NOUN", "PRON"}:
            continue
        if (predicate := link.head) is None or predicate not in words:
            continue
        # A verb with no agent of its own shares that of the verb above it: उठवून पाठवले.
        agent = agents.get(predicate) or (agents.get(predicate.head) if predicate.head else None)
        if agent and agent.tag in NOMINAL and not _is_mutual(predicate, unit):
            found[words[predicate], words[agent], words[unit]] = agent.case, unit.case
    return found


def _is_mutual(predicate: Unit, patient: Unit) -> bool:
    mutual = _mutual()
    return (
        predicate.root in mutual
        or (predicate.complement is not None and predicate.complement.root in mutual)
        or (patient.head is not None and patient.head.root in mutual)
    )


@cache
def _mutual() -> frozenset[str]:
    return frozenset(word for (words,) in read_table("mutual.tsv") for word in words.split())
