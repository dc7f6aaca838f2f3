"""Folds auxiliaries, modals and vector verbs into the verb that carries the meaning."""

from functools import cache

from .lexicon import Features, read_table
from .units import VERBAL, Unit

TENSES = frozenset({"past", "present", "future"})
_ASPECTS = {"imperfect": "progress", "perfect": "complete", "participle": "complete"}


def group_verbs(units: list[Unit]) -> list[Unit]:
    """Leaves one unit for each verb group, with the form and case of the group's last word."""
    kept: list[Unit] = []
    for unit in units:
        before = kept[-1] if unit.tag in VERBAL and kept else None
        if before is None or before.tag not in VERBAL or before.pause:
            kept.append(unit)
        elif _fold(before, unit):
            before.form, before.case, before.pause = unit.form, unit.case, unit.pause
        elif before.tag == "AUX" and before.is_finite and "not" in before.features:
            # The negative may come first: नका जाऊ.
            unit.features |= before.features - (TENSES if unit.features & TENSES else set())
            unit.form = "finite"
            kept[-1] = unit
        else:
            kept.append(unit)
    return kept


def _fold(verb: Unit, helper: Unit) -> bool:
    if helper.tag != "AUX":
        attribute = _helpers().get((f"{verb.form} {verb.case}".strip(), helper.root))
        if attribute is None:
            return False
        verb.features = _merged(verb.features, helper.features | {attribute})
    elif verb.case or verb.form == "gerund":
        return False
    else:
        verb.features = _with_auxiliary(verb.form, verb.features, helper.features)
    return True


@cache
def _with_auxiliary(form: str, features: Features, auxiliary: Features) -> Features:
    added = auxiliary - {"stop"}
    if form == "prospective":
        added -= TENSES
    elif form == "intent":
        added |= {"intention"}
    elif "not" in added and "present" in added and form != "participle":
        # नाही only negates: केले नाही is the simple past, and करत नाही the simple present.
        added = added - TENSES if features & TENSES else added
    elif form in _ASPECTS:
        added |= {_ASPECTS[form]}
    return _merged(features, added)


@cache
def _merged(features: Features, added: Features) -> Features:
    replaced = {"direct", *TENSES} if added & TENSES else {"direct"}
    return features - replaced | added


@cache
def _helpers() -> dict[tuple[str, str], str]:
    rows = read_table("auxiliaries.tsv")
    return {(form, verb): attribute for form, verbs, attribute in rows for verb in verbs.split()}
