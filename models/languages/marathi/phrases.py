"""Chunks noun phrases. Marathi puts the head last, so the sentence is read from its end."""

from .compounds import compound_label
from .units import NOMINAL, VERBAL, Unit

_JOINS = {"and": "and", "or": "or", "range": "fmt"}


def chunk(units: list[Unit]) -> list[Unit]:
    """Attaches each modifier to its noun. Returns the units less the conjunctions used up."""
    read: list[Unit] = []  # What follows the word in hand, nearest last.
    noun: Unit | None = None  # The nearest noun that could take a modifier.
    join = ""
    for position in range(len(units) - 1, -1, -1):
        unit = units[position]
        if unit.pause and not join and noun and ("," in unit.pause or unit.case != "gen"):
            if unit.pause == ",":
                _coordinate(unit, read[-1], noun, "")
            noun = unit if unit.tag in NOMINAL else None
        elif unit.tag in VERBAL:
            if noun and "direct" in unit.features:
                _agreeing(noun, read)
            noun = None
        elif unit.tag == "CONJ":
            if read and position and _joins_words(units[position - 1], unit, read[-1]):
                join = _JOINS[unit.kind]
                continue
            noun = None
        elif join and _coordinate(unit, read[-1], noun, join):
            noun = unit if unit.tag in NOMINAL and unit.label != "qua" else noun
        else:
            noun = _modify(unit, None if join else noun, read)
        join = ""
        read.append(unit)
    read.reverse()
    _flatten_lists(read)
    return read


def _flatten_lists(units: list[Unit]) -> None:
    """Hangs every member of a list on the first."""
    for unit in units:
        if unit.label in {"and", "or"} and unit.head and unit.head.label in {"and", "or"}:
            unit.head = unit.head.head


def _joins_words(before: Unit, conjunction: Unit, after: Unit) -> bool:
    between_words = before.tag not in {"VERB", "AUX", "CONJ"} and after.tag not in {"AUX", "CONJ"}
    return between_words and conjunction.kind in _JOINS


def _coordinate(unit: Unit, after: Unit, noun: Unit | None, join: str) -> bool:
    """Makes `unit` the head of a coordination, if it is the first half of one."""
    partner = None
    if join and unit.tag in {"ADJ", "ADV", "NUM"} and unit.tag == after.tag and not unit.case:
        partner = after
    elif unit.tag in NOMINAL and noun is not None:
        partner = _partner(unit, noun, listed=not join)
    if partner is None:
        return False
    unit.take_place_of(partner)
    unit.case = partner.case
    unit.features |= {"joined"}
    partner.attach(unit, join or "and")
    return True


def _partner(unit: Unit, noun: Unit, *, listed: bool) -> Unit | None:
    chain = _chain(noun)
    if unit.case not in {"", "oblique"}:
        return next((other for other in chain if other.case == unit.case), None)
    if listed:
        # A comma joins nouns only in a list, or when they are of one kind.
        joined = (other for other in chain if "joined" in other.features)
        alike = noun.kind == unit.kind or (noun.is_name and unit.is_name)
        return next(joined, noun if alike and noun.tag == unit.tag == "NOUN" else None)
    return next((other for other in chain if other.kind == unit.kind), noun)


def _chain(noun: Unit) -> list[Unit]:
    """The noun, and those that it modifies in turn."""
    chain = [noun]
    while chain[-1].head and chain[-1].head.tag in NOMINAL:
        chain.append(chain[-1].head)
    return chain


def _modify(unit: Unit, noun: Unit | None, read: list[Unit]) -> Unit | None:
    """Attaches `unit` if it modifies what follows. Returns the noun that is now nearest."""
    if noun and noun.case and "direct" in unit.features:
        noun = _agreeing(noun, read)
    if unit.case in {"gen", "within"}:
        if noun:
            unit.attach(noun, _genitive_label(unit))
        return unit
    if not read or (unit.case and unit.case != "oblique"):
        return unit if unit.tag != "ADV" else None
    if unit.tag == "NOUN":
        label = compound_label(unit, noun, read) if noun else ""
    elif label := _degree_label(unit, read[-1]):
        unit.attach(read[-1], label)
        return noun
    elif noun and _modifies(unit, noun):
        label = "qua" if unit.tag == "NUM" or "quantity" in unit.features else "mod"
    if noun and label:
        unit.attach(noun, label)
        return noun
    return unit if unit.tag in NOMINAL else None


def _agreeing(noun: Unit, read: list[Unit]) -> Unit:
    """The noun for a modifier in the direct form, which can't go with a marked one.

    If the marked noun was taken to end a compound, the compound is undone: राखेचे भांडे | तोंडात.
    """
    if not noun.case:
        return noun
    passed: list[Unit] = []
    for unit in reversed(read):
        same_person = noun.kind == "person" and (unit.kind == "person" or unit.label == "nam")
        if unit is noun or same_person:
            break
        if unit.head is noun and unit.is_bare_noun:
            unit.head = None
            for modifier in passed:
                modifier.head = unit
            return unit
        passed += [unit] if unit.head is noun else []
    # A person named with यांनी keeps the direct form: पक्षाचे नेते पवार यांनी.
    direct = (n for n in _chain(noun) if not n.case or (n.kind == "person" and n.is_name))
    return next(direct, noun)


def _genitive_label(unit: Unit) -> str:
    if unit.case == "within":
        return {"time": "tim", "place": "plc", "": "plc"}.get(unit.kind, "mod")
    return "pos" if unit.kind in {"person", "body"} else "mod"


def _degree_label(unit: Unit, after: Unit) -> str:
    if unit.tag == "NUM" and "measure" in after.features and not unit.pause:
        return "qua"
    if "degree" in unit.features and after.tag in {"ADJ", "ADV", "NUM"} and not unit.pause:
        return "man"
    return "qua" if unit.tag == after.tag == "NUM" and not unit.pause else ""


def _modifies(unit: Unit, noun: Unit) -> bool:
    if "quotative" in unit.features:
        return not (noun.case or noun.agency > 1)
    if noun.tag == "PRON":
        return unit.tag == "DET" or ("quantity" in unit.features and "pl" in noun.features)
    if unit.tag == "PRON":
        agrees = not noun.case or "direct" not in unit.features
        return "det" in unit.features and agrees and not (noun.is_name and noun.kind)
    return unit.tag != "ADV"
