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
    agents, patients = {}, []
    for unit in words:
        if (head := unit.head) is None:
            continue
        if unit.label in _AGENTS and not unit.inverted:
            agents[head] = unit
        # What is done to someone's book is done to them.
        link = head if unit.case == "gen" else unit
        if link.label in _PATIENTS and link.head and unit.tag in {"NOUN", "PRON"}:
            patients.append((unit, link.head))
    found = {}
    for unit, predicate in patients if agents else ():
        # A verb with no agent of its own shares that of the verb above it: उठवून पाठवले.
        agent = agents.get(predicate) or (agents.get(predicate.head) if predicate.head else None)
        if (
            agent
            and agent.tag in NOMINAL
            and predicate in words
            and not _is_mutual(predicate, unit)
        ):
            found[words[predicate], words[agent], words[unit]] = agent.case, unit.case
    return found


def _is_mutual(predicate: Unit, patient: Unit) -> bool:
    mutual = _mutual()
    for unit in (predicate, predicate.complement, patient.head):
        if unit and unit.root in mutual:
            return True
    return False


@cache
def _mutual() -> frozenset[str]:
    return frozenset(word for (words,) in read_table("mutual.tsv") for word in words.split())
