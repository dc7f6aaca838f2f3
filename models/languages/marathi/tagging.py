"""Settles each word's part of speech from its neighbours, and folds in separate case markers."""

from .lexicon import Reading, lexicon
from .units import FINITE, NOMINAL, VERBAL, Unit

_BEFORE_AUXILIARY = FINITE - {"imperative", "finite"} | {"imperfect", "participle", "infinitive"}
_CLAUSE_CONJUNCTIONS = frozenset({"but", "then"})
_NEEDS_NO_SETTLING = frozenset({"NOUN", "NUM", "DET"})
_NOT = frozenset({"not"})


def tag(units: list[Unit]) -> list[Unit]:
    """The words of a sentence that are left once markers and particles are folded in."""
    kept: list[Unit] = []
    for position, unit in enumerate(units, 1):
        if unit.tag in _NEEDS_NO_SETTLING and unit.token.verb is None:
            kept.append(unit)
            continue
        before = kept[-1] if kept and not kept[-1].pause else None
        after = units[position] if position < len(units) and not unit.pause else None
        if (verb := unit.token.verb) and _is_verb_here(unit, verb, before, after):
            unit.reread(verb)
        elif unit.tag == "VERB" and before is not None and _is_noun_here(unit, before, after):
            unit.reread(Reading(unit.token.word, "NOUN"))
        elif unit.form == "intent" and after is not None and after.tag == "NOUN":
            unit.form, unit.case = "gerund", "gen"  # जायची संधी
        if unit.tag in {"NOUN", "VERB", "AUX"} or _settle(unit, before, after):
            kept.append(unit)
        elif kept:
            kept[-1].pause = kept[-1].pause or unit.pause
    return kept


def _is_verb_here(unit: Unit, verb: Reading, before: Unit | None, after: Unit | None) -> bool:
    if unit.tag == "AUX":  # होते is "was", but "becomes" after a deed: सुरुवात होते.
        return verb.root == "होणे" and bool(before and before.kind == "action" and not before.case)
    if verb.tag == "AUX":  # असे in करीत असे.
        return before is not None and before.form == "imperfect"
    if before is None:
        return after is not None and after.tag == "AUX" and verb.form in _BEFORE_AUXILIARY
    modified = (before.case == "gen" and not before.form) or before.tag in {"DET", "NUM"}
    return not modified and _ends_verb_phrase(unit, verb, before, after)


def _is_noun_here(unit: Unit, before: Unit, after: Unit | None) -> bool:
    """A bare verb stem in the midst of a clause is a noun: पळ काढला."""
    if unit.form != "imperative" and "custom" not in unit.features:
        return False
    if "custom" in unit.features and before.is_name and (after or unit.pause == ","):
        return True  # Many surnames have this shape: हेमंत मावळे.
    return after is not None and after.tag in {"NOUN", "VERB", "ADJ", "POST"}


def _ends_verb_phrase(unit: Unit, verb: Reading, before: Unit, after: Unit | None) -> bool:
    if after is not None and after.tag == "AUX":
        return verb.form in _BEFORE_AUXILIARY
    if after is not None and after.tag == "VERB":
        return verb.form == "infinitive" and after.root in {"शकणे", "लागणे", "देणे"}
    if verb.form not in FINITE or (after is not None and after.tag != "CONJ"):
        return False
    if "future" in verb.features and unit.kind:  # जमीन is hardly ever "I shall gather".
        return False
    if verb.form == "imperative" or "custom" in verb.features:
        # A headline may end in a noun of the same shape: दरात वाढ.
        addressed = before.tag in {"PRON", "VERB", "ADV"} and not before.is_finite
        polite = verb.form == "imperative" and "pl" in unit.features  # ठेवा
        return addressed or polite or "!" in unit.pause
    # So may a name in a list: विजय गोगले, ...
    return not (unit.is_name and before.is_name and (after is not None or unit.pause == ","))


def _settle(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    """Whether a word of a closed class stays a unit of its own."""
    if unit.tag == "PRON":
        return _settle_pronoun(unit, before, after)
    if unit.tag == "CONJ":
        return _settle_conjunction(unit, before, after)
    if unit.tag in {"POST", "ADV", "ADJ"}:
        return _settle_postposition(unit, before)
    if unit.tag == "PART":
        if "not" in unit.features and after is not None:
            after.features |= _NOT
        return False
    return True


def _settle_pronoun(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    if unit.root == "हा" and before is not None and before.is_bare_noun:
        # A name takes its case through a pronoun: पवार यांनी.
        if unit.case and (before.agency or "pl" in unit.features):
            _give_case(before, unit.case, unit)
            if before.kind != "place" and (before.agency < 2 or before.is_name):
                before.features |= {"name"}
                before.reclassify("NOUN", "person")
            return False
        if not unit.case and (before.agency in (1, 3) or not (after and after.is_bare_noun)):
            before.features |= {"topic"}
            return False
    if unit.root == "तो" and before and after and before.tag == after.tag == "NUM":
        unit.reclassify("CONJ", "range")
    return True


def _settle_conjunction(unit: Unit, before: Unit | None, after: Unit | None) -> bool:
    if before is None or before.tag in VERBAL:
        return True
    if unit.root == "कारण":
        unit.reclassify("NOUN", "thing")
    elif unit.root == "म्हणून" and not before.case:
        before.case = "as"
        return False
    elif unit.kind == "that" and after is not None:
        unit.kind = "or"
    return unit.kind not in _CLAUSE_CONJUNCTIONS


def _settle_postposition(unit: Unit, before: Unit | None) -> bool:
    if before is not None and (case := _case_given(unit, before)):
        if before.tag == "DET":
            before.reclassify("PRON", before.kind)
        _give_case(before, case, unit)
        return False
    if unit.tag == "POST":
        unit.tag, unit.case = "ADV", ""
    return True


def _case_given(unit: Unit, before: Unit) -> str:
    """The case that a word gives the one before it, if it is a postposition here."""
    if unit.tag == "POST":
        takes_case = before.tag in NOMINAL or before.tag == "DET" or before.form == "gerund"
        return unit.case if takes_case else ""
    tables = lexicon()
    if unit.root in tables.place_cases:
        is_place = before.is_bare_noun and (before.kind == "place" or before.is_name)
        return tables.place_cases[unit.root] if is_place else ""
    if unit.tag == "ADV" and unit.root in tables.markers:
        governed = before.case == "gen" and "direct" not in before.features
        foreign = before.is_bare_noun and not before.kind
        if governed or foreign or before.case == "oblique" or before.tag == "DET":
            return tables.markers[unit.root].case
    return ""


def _give_case(unit: Unit, case: str, marker: Unit) -> None:
    unit.case = case
    unit.features |= marker.features & {"direct"}
