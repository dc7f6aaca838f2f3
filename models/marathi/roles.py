"""Chooses each phrase's relation to its verb, from its case, the voice and the kind of noun."""

from collections.abc import Sequence
from functools import cache

from .lexicon import read_table
from .units import LIGHT_VERBS, NOMINAL, VERBAL, Unit

_KINDS = ("", "person", "place", "time", "action", "verb")
_VERB_FORMS = {"converb": "seq", "while": "tim", "imperfect": "man", "infinitive": "pur"}
_TAKE_AN_OBJECT = frozenset({"transitive", "giving", "speech"})
# With these the doer is in the dative: मला जावे लागले.
_DATIVE_MOODS = frozenset({"obligation", "intention"})
_NO_ERGATIVE = frozenset({"मी", "तू", "आपण", "कोण"})


def assign_roles(verbs: Sequence[Unit], units: Sequence[Unit]) -> None:
    """Attaches every verb's arguments. A copula gives its place to its predicate."""
    reporting = {verb.head for verb in verbs if verb.label == "obj" and not verb.inverted}
    first_modifiers = {unit.head: unit for unit in reversed(units) if unit.head and not unit.case}
    predicates: dict[Unit, Unit] = {}
    for verb in verbs:
        phrases = [predicates.get(phrase, phrase) for phrase in verb.arguments]
        if verb.tag == "AUX":
            if predicate := _assign_copula(verb, phrases, first_modifiers):
                predicates[verb] = predicate
        else:
            _assign_verb(verb, phrases, verb in reporting, first_modifiers)
    for unit in units:
        if unit.head in predicates:
            unit.head = predicates[unit.head]


def _is_nominative(unit: Unit) -> bool:
    if unit.case or unit.kind == "time":
        return False
    return unit.tag in NOMINAL or unit.form == "gerund"


def _oblique_label(phrase: Unit) -> str:
    if phrase.form and not phrase.case:
        return _VERB_FORMS.get(phrase.form, "man")
    kind = "verb" if phrase.form else "person" if phrase.kind == "body" else phrase.kind
    labels = _relations()[phrase.case or "bare"]
    return labels.get(kind) or labels[""]


@cache
def _relations() -> dict[str, dict[str, str]]:
    return {
        case: {kind: label for kind, label in zip(_KINDS, labels, strict=True) if label != "-"}
        for case, *labels in read_table("relations.tsv")
    }


def _split_off(phrases: list[Unit], first_modifiers: dict[Unit, Unit]) -> Unit | None:
    """Frees a word that was taken for a modifier, when the clause lacks a nominative without it."""
    for phrase in phrases:
        modifier = first_modifiers.get(phrase)
        if modifier and modifier.label == "mod" and _is_nominative(modifier):
            if "title" in modifier.features or modifier.tag == "NUM":
                continue
            modifier.head = None
            return modifier
    return None


def _assign_copula(
    copula: Unit, phrases: list[Unit], first_modifiers: dict[Unit, Unit]
) -> Unit | None:
    nominatives = [phrase for phrase in phrases if _is_nominative(phrase)]
    qualities = [phrase for phrase in phrases if phrase.tag == "ADJ" and not phrase.case]
    if len(phrases) == len(nominatives) == 1 and copula.root:
        if subject := _split_off(phrases, first_modifiers):
            phrases.insert(0, subject)
            nominatives.insert(0, subject)
    elif copula.inverted and phrases and not qualities:
        nominatives = nominatives or phrases[-1:]
    candidates = qualities or nominatives or phrases
    if not candidates:
        return None
    predicate = candidates[-1]
    for phrase in phrases:
        if phrase is predicate:
            continue
        if _is_nominative(phrase):
            phrase.attach(predicate, "aoj")
        elif phrase.case in ("dat", "to", "gen") and phrase.agency:
            phrase.attach(predicate, "aoj" if qualities else "pos")
        else:
            phrase.attach(predicate, _oblique_label(phrase))
    predicate.take_place_of(copula)
    predicate.features |= copula.features - {"stop"}
    predicate.form, predicate.case = copula.form, copula.case
    copula.tag = "PART"
    return predicate


def _assign_verb(
    verb: Unit, phrases: list[Unit], reports: bool, first_modifiers: dict[Unit, Unit]
) -> None:
    nominatives, datives = [], []
    for phrase in phrases:
        phrase.attach(verb, _oblique_label(phrase))
        if _is_nominative(phrase):
            nominatives.append(phrase)
        elif phrase.case == "dat" and phrase.agency and phrase.tag not in VERBAL:
            datives.append(phrase)
        elif phrase.case == "gen" and phrase.form:
            reports = True
        elif phrase.tag == "ADJ" and not phrase.case and verb.root in LIGHT_VERBS:
            phrase.label, verb.complement = "gol", phrase
    agent = _marked_agent(verb, phrases)
    if verb.is_finite and not reports and _lacks_nominative(verb, agent, nominatives, datives):
        if freed := _split_off(phrases, first_modifiers):
            freed.attach(verb, "obj")
            nominatives.insert(0, freed)
    if agent is None and verb.label != "agt":
        agent = _unmarked_agent(verb, nominatives, datives, reports)
    if agent is not None:
        agent.label = "agt"
    objects = [phrase for phrase in nominatives if phrase is not agent]
    _assign_objects(verb, objects, [phrase for phrase in datives if phrase is not agent], reports)


def _marked_agent(verb: Unit, phrases: list[Unit]) -> Unit | None:
    """The doer if a marker shows it: the ergative, or कडून in a passive."""
    passive = "passive" in verb.features or verb.root == "होणे"
    transitive = verb.kind in _TAKE_AN_OBJECT
    agents = [
        phrase
        for phrase in phrases
        if (phrase.case == "erg" and phrase.agency > (not transitive))
        or (phrase.case == "by" and passive and phrase.agency)
    ]
    return max(agents, key=lambda phrase: phrase.agency) if agents else None


def _lacks_nominative(
    verb: Unit, agent: Unit | None, nominatives: list[Unit], datives: list[Unit]
) -> bool:
    if verb.kind not in _TAKE_AN_OBJECT or "passive" in verb.features:
        return not nominatives and not datives
    if agent is not None:
        return not nominatives and not datives
    needs_subject = "present" in verb.features or "future" in verb.features
    return len(nominatives) < 1 + needs_subject and not any(n.agency > 2 for n in nominatives)


def _unmarked_agent(
    verb: Unit, nominatives: list[Unit], datives: list[Unit], reports: bool
) -> Unit | None:
    if "passive" in verb.features or verb.kind in ("unaccusative", "dative"):
        return None
    likeliest = max(nominatives, key=lambda phrase: phrase.agency, default=None)
    if datives and verb.features & _DATIVE_MOODS and not (likeliest and likeliest.agency > 2):
        return datives[0]
    if likeliest is None or verb.kind == "intransitive":
        return likeliest
    if verb.reading.form == "perfect" and verb.kind != "speech":
        # The doer of a transitive perfect would be ergative, but these pronouns don't show it.
        unmarked = [phrase for phrase in nominatives if phrase.root in _NO_ERGATIVE]
        return unmarked[0] if unmarked else likeliest if len(nominatives) > 1 else None
    alone = len(nominatives) == 1 and not reports and not (datives and verb.is_finite)
    return None if alone and likeliest.agency < 2 else likeliest


def _assign_objects(verb: Unit, objects: list[Unit], datives: list[Unit], reports: bool) -> None:
    for phrase in objects:
        phrase.label = "obj"
    if verb.root in LIGHT_VERBS and verb.complement is None:
        deeds = [phrase for phrase in objects if phrase.tag == "NOUN" and phrase.agency < 2]
        verb.complement = max(reversed(deeds), key=lambda d: d.kind == "action", default=None)
    if verb.root in ("होणे", "बनणे", "ठरणे") and len(objects) > 1 and verb.complement is None:
        objects[-1].label = "gol"
    free = [phrase for phrase in objects if phrase is not verb.complement]
    for phrase in datives:
        if verb.kind == "dative" or (verb.kind != "transitive" and _is_felt(verb, objects)):
            phrase.label = "aoj"
        elif verb.root == "होणे" or (verb.kind == "transitive" and not free and not reports):
            phrase.label = "obj"
        elif verb.kind != "transitive":
            phrase.label = "gol"
    if verb.complement in objects and (free or any(phrase.label == "obj" for phrase in datives)):
        verb.complement.label = "cob"


def _is_felt(verb: Unit, objects: list[Unit]) -> bool:
    """As in तिला झोप आली: a thing comes or happens to someone."""
    return verb.root in ("येणे", "पडणे") and bool(objects)
