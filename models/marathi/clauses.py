"""Gives each verb its phrases, and joins the clauses of a sentence."""

from dataclasses import dataclass

from .lexicon import Reading
from .units import NOMINAL, VERBAL, Unit

_NO_VERB = Reading("", "AUX", "copula", form="finite")
# The later clause is the main one: जर ... तर, जेव्हा ... तेव्हा, ... म्हणून.
_LEADS_TO = {"then": "con", "when": "tim", "so": "rsn"}
_FOLLOWS = {"that": "obj", "because": "rsn", "namely": "cnt", "or": "or"}
_PARTICIPLE_REACH = 3


@dataclass(slots=True)
class _Clause:
    verb: Unit
    opener: str


def attach_clauses(units: list[Unit]) -> list[Unit]:
    """Returns the verbs, inner ones first. A clause without one gets a copula with no word."""
    verbs: list[Unit] = []
    clauses: list[_Clause] = []
    pending: list[Unit] = []
    modifier: Unit | None = None
    opener = ""
    subject_follows = _verbs_before_a_subject(units)
    for unit in units:
        if unit.tag == "CONJ":
            opener = opener if pending else unit.kind
        elif unit.tag not in VERBAL:
            if "quotative" in unit.features and clauses and not (pending or opener):
                opener = "thus"
                if unit.head is None:
                    unit.tag = "PART"
                    continue
            if modifier and _is_modified(unit, modifier):
                _modify(pending.pop(), unit)
                modifier = None
            if unit.head is None:
                pending.append(unit)
                modifier = None
                if unit.pause and clauses and not opener and not clauses[-1].verb.pause:
                    _trail(clauses[-1].verb, pending)
        elif unit.is_finite or unit is units[-1]:
            unit.arguments, pending, modifier = tuple(pending), [], None
            verbs.append(unit)
            clauses.append(_Clause(unit, opener))
            opener = ""
        else:
            start = _clause_start(unit, pending, unit in subject_follows)
            unit.arguments = tuple(pending[start:])
            pending[start:] = [unit]
            verbs.append(unit)
            modifier = unit if _is_adjectival(unit) else None
    if pending and clauses and not opener and not clauses[-1].verb.pause:
        _trail(clauses[-1].verb, pending)
    elif pending:
        verbs.append(Unit(-1, "", _NO_VERB))
        verbs[-1].arguments = tuple(pending)
        clauses.append(_Clause(verbs[-1], opener))
    _join(clauses)
    return verbs


def _trail(verb: Unit, pending: list[Unit]) -> None:
    """Gives a verb the phrases that follow it: रामायण लिहिले तुलसीदासांनी."""
    verb.arguments += tuple(pending)
    verb.pause = pending[-1].pause
    pending.clear()


def _is_adjectival(verb: Unit) -> bool:
    if verb.form == "participle":
        return not verb.case
    return verb.case in ("gen", "within")


def _is_modified(unit: Unit, verb: Unit) -> bool:
    if unit.tag not in NOMINAL or (verb.case and unit.agency and unit.case == "erg"):
        return False
    return unit.head is None or ("direct" not in verb.features and unit.case in ("gen", "within"))


def _modify(verb: Unit, noun: Unit) -> None:
    if verb.case:  # करण्याचा निर्णय
        verb.attach(noun, "cnt")
        return
    if verb.tag == "AUX":
        label = "aoj"
    elif verb.kind == "intransitive" or ("present" in verb.features and noun.agency):
        label = "obj" if "passive" in verb.features else "agt"
    else:
        label = "obj"
    verb.attach(noun, label)
    verb.inverted = True


def _is_subject(unit: Unit) -> bool:
    return unit.tag in NOMINAL and unit.case in ("", "erg") and unit.agency > (not unit.case)


def _verbs_before_a_subject(units: list[Unit]) -> set[Unit]:
    """The verbs after which, within the clause, another subject comes."""
    found = set()
    seen = False
    for unit in reversed(units):
        if unit.tag not in VERBAL:
            seen = seen or (unit.head is None and _is_subject(unit))
        elif unit.is_finite:
            seen = False
        elif seen:
            found.add(unit)
    return found


def _clause_start(verb: Unit, pending: list[Unit], subject_follows: bool) -> int:
    """Where the phrases of a non-finite verb start; those before belong to a later verb."""
    participle = verb.form == "participle"
    has_own_subject = verb.tag == "AUX" or ("past" in verb.features and not participle)
    start = len(pending)
    while start:
        phrase = pending[start - 1]
        taken = len(pending) - start
        if taken and "," in phrase.pause:
            break
        if participle and (taken == _PARTICIPLE_REACH or (taken and phrase.tag in VERBAL)):
            break
        if _is_subject(phrase):
            if participle:
                return start - ("past" in verb.features and phrase.case == "erg")
            if not (subject_follows or (has_own_subject and not phrase.case)):
                break
        elif start == 1 and taken and not subject_follows and _sets_the_scene(phrase):
            break
        start -= 1
    return start


def _sets_the_scene(phrase: Unit) -> bool:
    return phrase.kind == "time" or (phrase.case == "dat" and phrase.kind == "person")


def _join(clauses: list[_Clause]) -> None:
    if not clauses:
        return
    top = previous = clauses[0].verb
    for clause in clauses[1:]:
        verb, opener = clause.verb, clause.opener
        if opener == "thus" or (not opener and _reports(verb, previous)):
            top.attach(verb, "obj")
            top = verb
        elif opener in _LEADS_TO:
            verb.take_place_of(previous)
            previous.attach(verb, _LEADS_TO[opener])
            top = verb if top is previous else top
        elif not opener and previous.kind == "speech" and previous.pause:
            verb.attach(previous, "obj")
        else:
            verb.attach(previous, _FOLLOWS.get(opener, "and"))
        previous = verb


def _reports(verb: Unit, previous: Unit) -> bool:
    """Whether a short clause says who spoke the one before: "...," तो म्हणाला."""
    said = verb.kind == "speech" and len(verb.arguments) < 4 and not verb.pause.startswith(",")
    return said and bool(previous.pause) and previous.kind != "speech"
