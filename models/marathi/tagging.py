"""Settles each word's part of speech from its neighbours, and folds in separate case markers."""

from .lexicon import lexicon
from .units import FINITE, NOMINAL, VERBAL, Unit

_BEFORE_AUXILIARY = FINITE - {"imperative", "finite"} | {"imperfect", "participle", "infinitive"}
_CLAUSE_CONJUNCTIONS = frozenset({"but", "then"})
_NOT = frozenset({"not"})


def tag(units: list[Unit]) -> list[Unit]:
    """The words of a sentence that are left once markers and particles are folded in."""
    kept: list[Unit] = []
    for position, unit in enumerate(units):
        before = kept[-1] if kept and not kept[-1].pause else None
        after = units[position + 1] if position + 1 < len(units) and not unit.pause else None
        if unit.reading.verb and _is_verb_here(unit, before, after):
            unit.reread(unit.reading.verb)
        if unit.tag in ("NOUN", "VERB", "ADJ", "AUX") or _settle(unit, before, after):
            kept.append(unit)
        elif kept:
            kept[-1].pause = kept[-1].pause or unit.pause
    return kept


def _is_verb_here(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    verb = unit.reading.verb
    if verb is None:
        return False
    if unit.tag == "AUX":  # होते is "was", but "becomes" after a deed: सुरुवात होते.
        return verb.root == "होणे" and bool(before and before.kind == "action" and not before.case)
    if verb.tag == "AUX":  # असे in करीत असे.
        return before is not None and before.form == "imperfect"
    if after is not None and after.tag == "AUX":
        modified = before is not None and (before.case == "gen" or before.tag in ("ADJ", "DET"))
        return verb.form in _BEFORE_AUXILIARY and not modified
    ends_clause = after is None or (after.tag == "CONJ" and after.kind != "and")
    if not ends_clause or verb.form not in FINITE or before is None:
        return False
    if verb.form == "imperative" or "custom" in verb.features:
        # A headline may end in a noun of the same shape: दरात वाढ.
        addressed = before.tag in ("PRON", "VERB", "ADV") and before.case != "gen"
        return (addressed and not before.is_finite) or "!" in unit.pause
    return not (unit.pause == "," and unit.is_name and before.is_name)


def _settle(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    """Whether a word of a closed class stays a unit of its own."""
    if unit.tag == "PRON":
        return _settle_pronoun(unit, before, after)
    if unit.tag == "CONJ":
        return _settle_conjunction(unit, before, after)
    if unit.tag in ("POST", "ADV"):
        return _settle_postposition(unit, before)
    if unit.tag == "NUM":
        if len(unit.root) == 4 and unit.root.isdigit() and unit.root[:2] in ("18", "19", "20"):
            unit.kind = "time"
    elif unit.tag == "PART":
        if "not" in unit.features and after is not None:
            after.features |= _NOT
        return False
    return True


def _settle_pronoun(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    if unit.root == "हा" and before is not None and before.is_bare_noun:
        # A name takes its case through a pronoun: पवार यांनी.
        if unit.case and (before.agency or "pl" in unit.features):
            before.case = unit.case
            before.kind = "person" if before.is_name and before.kind != "place" else before.kind
            return False
        if not unit.case and (before.agency in (1, 3) or not (after and after.is_bare_noun)):
            before.features |= {"topic"}
            return False
    if unit.root == "तो" and before and after and before.tag == after.tag == "NUM":
        unit.tag, unit.kind = "CONJ", "range"
    return True


def _settle_conjunction(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    if before is None or before.tag in VERBAL:
        return True
    if unit.root == "कारण":
        unit.tag, unit.kind = "NOUN", "thing"
    elif unit.root == "म्हणून" and not before.case:
        before.case = "as"
        return False
    elif unit.kind == "that" and after is not None:
        unit.kind = "or"
    return unit.kind not in _CLAUSE_CONJUNCTIONS


def _settle_postposition(unit: Unit, before: Unit | None) -> bool:
    if unit.tag == "POST":
        if before is not None and (before.tag in NOMINAL or before.form == "gerund"):
            before.case = unit.case
            return False
        unit.tag, unit.case = "ADV", ""
    elif before is not None and (marker := lexicon().markers.get(unit.root)):
        if before.case == "oblique" or before.reading.suffixes[-1:] == ("च्या",):
            before.case = marker.case
            return False
    return True
