"""Chunks noun phrases. Marathi puts the head last, so the sentence is read from its end."""

from collections.abc import Sequence

from .units import LIGHT_VERBS, NOMINAL, VERBAL, Unit

_JOINS = {"and": "and", "or": "or", "range": "fmt"}
# Few words for people qualify another noun.
_QUALIFYING_PEOPLE = frozenset(
    {"पोलीस", "महिला", "प्रमुख", "सहायक", "सहाय्यक", "संशयित", "आदिवासी", "व्यापारी", "शेतकरी", "कामगार"}
)


def chunk(units: list[Unit]) -> list[Unit]:
    """Attaches each modifier to its noun. Returns the units less the conjunctions used up."""
    read: list[Unit] = []  # What follows the word in hand, nearest last.
    noun: Unit | None = None  # The nearest noun that could take a modifier.
    join = ""
    for position in range(len(units) - 1, -1, -1):
        unit = units[position]
        if unit.pause and not join and noun and ("," in unit.pause or unit.case != "gen"):
            noun = unit if unit.pause == "," and _coordinate(unit, read[-1], noun, "") else None
            noun = noun or (unit if unit.tag in NOMINAL else None)
        elif unit.tag in VERBAL:
            if noun and "direct" in unit.features:
                _agreeing(noun, read)
            noun = None
        elif unit.tag == "CONJ":
            if (
                position
                and read
                and unit.kind in _JOINS
                and _joins_words(units[position - 1], read[-1])
            ):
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
    for unit in read:
        if unit.label in ("and", "or") and unit.head and unit.head.label in ("and", "or"):
            unit.head = unit.head.head
    return read


def _joins_words(before: Unit, after: Unit) -> bool:
    return before.tag not in VERBAL and before.tag != "CONJ" and after.tag not in ("CONJ", "AUX")


def _coordinate(unit: Unit, after: Unit, noun: Unit | None, join: str) -> bool:
    """Makes `unit` the head of a coordination, if it is the first half of one."""
    partner = None
    if join and unit.tag in ("ADJ", "ADV", "NUM") and unit.tag == after.tag and not unit.case:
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
    if unit.case not in ("", "oblique"):
        return next((other for other in chain if other.case == unit.case), None)
    if listed:
        # A comma joins nouns only in a list, or when they are of one kind.
        joined = (other for other in chain if "joined" in other.features)
        alike = noun.tag == unit.tag == "NOUN" and (
            noun.kind == unit.kind or (noun.is_name and unit.is_name)
        )
        return next(joined, noun if alike else None)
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
    if unit.case in ("gen", "within"):
        if noun:
            unit.attach(noun, _genitive_label(unit))
        return unit
    if not read or (unit.case and unit.case != "oblique"):
        return unit if unit.tag != "ADV" else None
    if unit.tag == "NOUN":
        label = _compound_label(unit, noun, read) if noun else ""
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
        if unit is noun or (
            noun.kind == "person" and (unit.kind == "person" or unit.label == "nam")
        ):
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
    return "pos" if unit.kind in ("person", "body") else "mod"


def _degree_label(unit: Unit, after: Unit) -> str:
    if unit.tag == "NUM" and "measure" in after.features and not unit.pause:
        return "qua"
    if "degree" in unit.features and after.tag in ("ADJ", "ADV", "NUM") and not unit.pause:
        return "man"
    return "qua" if unit.tag == after.tag == "NUM" and not unit.pause else ""


def _modifies(unit: Unit, noun: Unit) -> bool:
    if noun.tag == "PRON":
        return unit.tag == "DET" or ("quantity" in unit.features and "pl" in noun.features)
    if unit.tag == "PRON":
        agrees = not noun.case or "direct" not in unit.features
        return "det" in unit.features and agrees and not (noun.is_name and noun.kind)
    if "quotative" in unit.features:
        return not (noun.case or noun.agency > 1)
    return unit.tag != "ADV"


def _compound_label(unit: Unit, noun: Unit, read: list[Unit]) -> str:
    """The relation by which a bare noun modifies the next, or nothing if it stands alone."""
    after, then = read[-1], read[-2] if len(read) > 1 else read[-1]
    if "topic" in unit.features or noun.tag != "NOUN":
        return ""
    if after.tag == "DET" and after.root == "हा":  # गोदान या कादंबरीत
        return "nam" if unit.is_name and noun.kind != "time" else ""
    if after.tag != "NOUN":
        return "mod" if after.tag == "NUM" and unit.kind == noun.kind == "time" else ""
    if "title" in unit.features and noun.kind == "person" and noun.is_name:
        return "mod"
    if "measure" in unit.features:
        return "qua"
    if unit.case == "oblique" or "hyphen" in unit.features:
        return "mod"
    if then.root in LIGHT_VERBS and not after.case:
        return "nam" if unit.is_name and after.is_name and after.kind else ""
    if after.is_name and after.kind != "place" and unit.is_name and unit.kind != "place":
        return "nam"
    return "mod" if _is_common_compound(unit, after, then) else ""


def _is_common_compound(unit: Unit, after: Unit, then: Unit) -> bool:
    if "time" in (unit.kind, after.kind):
        return unit.kind == after.kind
    if unit.kind == "person":
        named = "name" in after.features or (after.is_name and "title" in unit.features)
        return (
            (named and after.kind != "place" and not unit.is_name)
            or unit.root in _QUALIFYING_PEOPLE
            or "title" in after.features
        )
    if after.kind == "person" and ("name" in after.features or "private" in after.features):
        return False
    # A marked noun just before the verb mostly belongs with it: वाद विकोपाला गेला.
    with_verb = (
        then.tag == "VERB"
        and after.case in ("erg", "dat", "in")
        and after.kind in ("", "thing", "action")
    )
    return "pl" not in unit.features and not with_verb


def undo_compound(
    phrases: list[Unit], units: Sequence[Unit], *, titles: bool = False
) -> Unit | None:
    """Frees a word that was taken for a modifier, for a clause that lacks a nominative."""
    for unit in units:
        head = unit.head
        if head is not None and head in phrases and _could_stand_alone(unit, head, titles):
            for other in units:
                if other.head is head and other.index < unit.index:
                    other.head = unit
            unit.head = None
            return unit
    return None


def _could_stand_alone(unit: Unit, head: Unit, titles: bool) -> bool:
    if unit.case or unit.tag not in ("NOUN", "PRON") or unit.kind == "time":
        return False
    if unit.label == "nam":  # गोदान प्रेमचंदांनी लिहिली.
        return bool(head.reading.case) and (not unit.kind or head.case != "erg")
    if "title" in unit.features:
        return unit.label == "mod" and titles and not head.case
    return unit.label == "mod" and "hyphen" not in unit.features
