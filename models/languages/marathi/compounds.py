"""Whether a bare noun qualifies the next one, or is a subject or object in its own right.

Nothing marks the difference, so the choice is made by kind of noun, and undone if a verb then
lacks a subject or an object.
"""

from collections.abc import Sequence

from .units import LIGHT_VERBS, Unit


def compound_label(unit: Unit, noun: Unit, read: list[Unit]) -> str:
    """The relation of `unit` to `noun`, or nothing. `read` is what follows it, nearest last."""
    after = read[-1]
    if "topic" in unit.features or noun.tag != "NOUN":
        return ""
    if after.tag == "DET" and after.root == "हा":  # गोदान या कादंबरीत
        return "nam" if unit.is_name and noun.kind != "time" else ""
    if after.tag != "NOUN":
        return "mod" if after.tag == "NUM" and unit.kind == noun.kind == "time" else ""
    if "measure" in unit.features:
        return "qua"
    is_title = "title" in unit.features and noun.kind == "person" and noun.is_name
    if is_title or unit.case == "oblique" or "hyphen" in unit.features:
        return "mod"
    then = read[-2] if len(read) > 1 else after
    one_name = unit.is_name and after.is_name and "place" not in (unit.kind, after.kind)
    if then.root in LIGHT_VERBS and not after.case:
        return "nam" if one_name and after.kind else ""
    return "nam" if one_name else "mod" if _qualifies(unit, after, then) else ""


def _qualifies(unit: Unit, after: Unit, then: Unit) -> bool:
    if "time" in (unit.kind, after.kind):
        return unit.kind == after.kind
    if "qualifies" in unit.features:
        return True
    if unit.kind == "person":
        named = "name" in after.features or (after.is_name and "title" in unit.features)
        return "title" in after.features or (named and after.kind != "place" and not unit.is_name)
    if "pl" in unit.features or "private" in after.features:
        return False
    if "name" in after.features:
        return unit.kind == after.kind == "place" or (unit.is_name and after.kind == "body")
    # A marked noun just before the verb mostly belongs with it: वाद विकोपाला गेला.
    abstract = after.kind in {"", "thing", "action"}
    return not (then.tag == "VERB" and abstract and after.case in {"erg", "dat", "in"})


def undo_compound(
    phrases: list[Unit], units: Sequence[Unit], *, titles: bool = False
) -> Unit | None:
    """Frees the first qualifier in these phrases that could be a nominative."""
    for unit in units:
        head = unit.head
        if head is not None and head in phrases and _could_stand_alone(unit, head, titles):
            for other in units[: units.index(unit)]:
                if other.head is head:
                    other.head = unit
            unit.head = None
            return unit
    return None


def _could_stand_alone(unit: Unit, head: Unit, titles: bool) -> bool:
    if unit.case or unit.tag not in {"NOUN", "PRON"} or unit.kind == "time":
        return False
    if unit.label == "nam":  # गोदान प्रेमचंदांनी लिहिली.
        return bool(head.token.case) and (not unit.kind or head.case != "erg")
    if "title" in unit.features:
        return unit.label == "mod" and titles and not head.case
    return unit.label == "mod" and "hyphen" not in unit.features
