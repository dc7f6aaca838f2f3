"""Chunks noun phrases. Marathi puts the head last, so the sentence is read from its end."""

from .units import LIGHT_VERBS, NOMINAL, VERBAL, Unit

_JOINS = {"and": "and", "or": "or", "range": "fmt"}
# How far up a chain of genitives to look for the other half of a coordination.
_CHAIN = 4


def chunk(units: list[Unit]) -> list[Unit]:
    """Attaches each modifier to its noun. Returns the units less the conjunctions used up."""
    noun: Unit | None = None  # The nearest noun that could take a modifier.
    after: Unit | None = None
    join = ""
    kept = []
    for position in range(len(units) - 1, -1, -1):
        unit = units[position]
        if unit.tag in VERBAL:
            noun = None
        elif unit.tag == "CONJ":
            before = units[position - 1] if position else unit
            if after and unit.kind in _JOINS and _joins_words(before, after):
                join = _JOINS[unit.kind]
                continue
            noun = None
        elif after and (join or unit.pause == ",") and _coordinate(unit, after, noun, join):
            noun = unit if unit.tag in NOMINAL and unit.label != "qua" else noun
        else:
            if unit.pause and not (unit.case == "gen" and "," not in unit.pause):
                noun = None
            following = units[position + 2] if position + 2 < len(units) else None
            noun = _modify(unit, after, noun, following)
        join = ""
        after = unit
        kept.append(unit)
    kept.reverse()
    for unit in kept:
        if unit.label in ("and", "or") and unit.head and unit.head.label in ("and", "or"):
            unit.head = unit.head.head
    return kept


def _joins_words(before: Unit, after: Unit) -> bool:
    return before.tag not in VERBAL and before.tag != "CONJ" and after.tag not in ("CONJ", "AUX")


def _coordinate(unit: Unit, after: Unit, noun: Unit | None, join: str) -> bool:
    """Makes `unit` the head of a coordination, if it is the first half of one."""
    if unit.tag in ("ADJ", "ADV", "NUM") and unit.tag == after.tag and not unit.case:
        partner = after if join or unit.tag == "ADJ" else None
    elif unit.tag in NOMINAL and noun is not None:
        partner = _partner(unit, noun, listed=not join)
    else:
        partner = None
    if partner is None:
        return False
    unit.take_place_of(partner)
    unit.case = partner.case
    unit.features |= {"joined"}
    partner.attach(unit, join or "and")
    return True


def _partner(unit: Unit, noun: Unit, *, listed: bool) -> Unit | None:
    chain = [noun]
    while chain[-1].head and chain[-1].head.tag in NOMINAL and len(chain) < _CHAIN:
        chain.append(chain[-1].head)
    if unit.case not in ("", "oblique"):
        return next((other for other in chain if other.case == unit.case), None)
    if listed:
        # A comma joins nouns only in a list, or when they are of one kind.
        joined = (other for other in chain if "joined" in other.features)
        alike = noun.tag == unit.tag == "NOUN" and noun.kind == unit.kind
        return next(joined, noun if alike else None)
    return next((other for other in chain if other.kind == unit.kind), noun)


def _modify(unit: Unit, after: Unit | None, noun: Unit | None, then: Unit | None) -> Unit | None:
    """Attaches `unit` if it modifies what follows. Returns the noun that is now nearest."""
    if unit.case in ("gen", "within"):
        if noun is not None:
            unit.attach(noun, _genitive_label(unit))
        return unit
    if after is None or (unit.case and unit.case != "oblique"):
        return unit if unit.tag != "ADV" else None
    if unit.tag == "NOUN":
        if noun is not None and (label := _compound_label(unit, after, noun, then)):
            unit.attach(noun, label)
            return noun
        return unit
    if "degree" in unit.features and after.tag in ("ADJ", "ADV", "NUM") and not unit.pause:
        unit.attach(after, "man")
        return noun
    if unit.tag == "NUM" and after.tag == "NUM" and not unit.pause:
        unit.attach(after, "qua")
        return noun
    if noun is not None and _modifies(unit, noun):
        counts = unit.tag == "NUM" or "quantity" in unit.features
        unit.attach(noun, "qua" if counts else "mod")
        return noun
    return unit if unit.tag in NOMINAL else None


def _genitive_label(unit: Unit) -> str:
    if unit.case == "within":
        return {"time": "tim", "place": "plc", "": "plc"}.get(unit.kind, "mod")
    return "pos" if unit.kind in ("person", "body") else "mod"


def _modifies(unit: Unit, noun: Unit) -> bool:
    if noun.tag == "PRON":
        return unit.tag == "DET" or ("quantity" in unit.features and "pl" in noun.features)
    if unit.tag == "PRON":
        # तो and हा change to त्या and या before a marked noun; काही and कोणी don't change.
        agrees = not noun.case or "stop" not in unit.features
        return "det" in unit.features and agrees and not (noun.is_name and noun.kind)
    if "quotative" in unit.features:
        return not (noun.case or noun.agency)
    return unit.tag != "ADV"


def _compound_label(unit: Unit, after: Unit, noun: Unit, then: Unit | None) -> str:
    """The relation by which a bare noun modifies the next, or nothing if it stands alone."""
    if "topic" in unit.features or noun.tag != "NOUN":
        return ""
    if after.tag == "DET" and after.root == "हा":  # गोदान या कादंबरीत
        return "nam" if unit.is_name and noun.kind != "time" else ""
    if unit.kind == "time" and after.tag == "NUM":
        return "mod" if noun.kind == "time" else ""
    if after.tag != "NOUN":
        return ""
    if unit.case == "oblique" or "hyphen" in unit.features:
        return "mod"
    if after.is_name and after.kind != "place":
        return "nam" if unit.is_name and unit.kind != "place" else "mod" * (unit.kind != "time")
    return "mod" if _is_common_compound(unit, after, then) else ""


def _is_common_compound(unit: Unit, after: Unit, then: Unit | None) -> bool:
    if then is not None and then.root in LIGHT_VERBS and not after.case:
        return False
    if "time" in (unit.kind, after.kind):
        return unit.kind == after.kind
    if unit.kind == "person":
        return after.kind in ("person", "body") and (after.case != "dat" or unit.root == "पोलीस")
    return "pl" not in unit.features
