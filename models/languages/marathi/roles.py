"""Chooses each phrase's relation to its verb, from its case, the voice and the kind of noun."""

from collections.abc import Sequence
from functools import cache
from sys import intern

from .compounds import undo_compound
from .lexicon import read_table
from .units import LIGHT_VERBS, NOMINAL, TAKE_AN_OBJECT, Unit

_KINDS = ("", "person", "place", "time", "action", "verb")
_VERB_FORMS = {"converb": "seq", "while": "tim", "imperfect": "man", "infinitive": "pur"}
# With these the doer is in the dative: मला जावे लागले.
_DATIVE_MOODS = frozenset({"obligation", "intention"})
_ERGATIVE_FORMS = frozenset(
    {"perfect", "subjunctive", "participle", "gerund", "converb", "infinitive"}
)
_NOMINATIVE_FORMS = frozenset({"finite", "imperfect", "prospective"})
_NO_ERGATIVE = frozenset({"मी", "तू", "आपण", "कोण"})


def assign_roles(verbs: Sequence[Unit], units: Sequence[Unit]) -> None:
    """Attaches every verb's arguments. A copula gives its place to its predicate."""
    reporting = []
    for verb in verbs:
        if verb.label == "obj" and not verb.inverted:
            reporting.append(verb.head)
    predicates: dict[Unit, Unit] = {}
    for verb in verbs:
        phrases = list(verb.arguments)
        if predicates:
            phrases = [predicates.get(phrase, phrase) for phrase in phrases]
        verb.arguments = ()  # No cycles, so that units are freed without the collector.
        if verb.tag == "AUX":
            if predicate := _assign_copula(verb, phrases, units):
                predicates[verb] = predicate
        else:
            _assign_verb(verb, phrases, verb in reporting, units)
    for unit in units if predicates else ():
        if unit.head in predicates:
            unit.head = predicates[unit.head]


def _is_nominative(unit: Unit) -> bool:
    if unit.case or unit.kind == "time":
        return False
    return unit.form == "gerund" if unit.form else unit.tag in NOMINAL


def _oblique_label(phrase: Unit) -> str:
    if phrase.form and not phrase.case:
        return _VERB_FORMS.get(phrase.form, "man")
    if phrase.form == "gerund" and phrase.case == "dat" and "past" in phrase.features:
        return "con"  # पाऊस पडल्यास
    labels = _relations()[phrase.case]
    return labels.get("verb" if phrase.form else phrase.kind) or labels[""]


@cache
def _relations() -> dict[str, dict[str, str]]:
    relations = {}
    for case, *row in read_table("relations.tsv"):
        labels = {kind: intern(cell) for kind, cell in zip(_KINDS, row, strict=True) if cell != "-"}
        labels["body"] = labels.get("person", labels[""])
        relations["" if case == "bare" else case] = labels
    return relations


def _assign_copula(copula: Unit, phrases: list[Unit], units: Sequence[Unit]) -> Unit | None:
    nominatives = [phrase for phrase in phrases if _is_nominative(phrase)]
    qualities = [phrase for phrase in phrases if phrase.tag == "ADJ" and not phrase.case]
    lacking = copula.root and copula.is_finite and (not nominatives or len(phrases) == 1)
    if lacking and (subject := undo_compound(phrases, units, titles=True)):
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
        elif phrase.case in {"dat", "to", "gen"} and phrase.agency:
            phrase.attach(predicate, "aoj" if qualities else "pos")
        else:
            phrase.attach(predicate, _oblique_label(phrase))
    predicate.take_place_of(copula)
    predicate.features |= copula.features - {"stop"}
    predicate.form, predicate.case = copula.form, copula.case
    copula.tag = "PART"
    return predicate


def _assign_verb(verb: Unit, phrases: list[Unit], reports: bool, units: Sequence[Unit]) -> None:
    nominatives, datives, marked = [], [], []
    for phrase in phrases:
        phrase.attach(verb, _oblique_label(phrase))
        if _is_nominative(phrase):
            nominatives.append(phrase)
        elif phrase.case == "dat" and phrase.agency and not phrase.form:
            datives.append(phrase)
        elif phrase.case in {"erg", "by"} and phrase.agency:
            marked.append(phrase)
        elif phrase.case == "gen" and phrase.form:
            reports = True
        elif phrase.tag == "ADJ" and not (phrase.case or phrase.form) and verb.root in LIGHT_VERBS:
            phrase.label, verb.complement = "gol", phrase
    agent = _marked_agent(verb, marked, phrases) if marked else None
    lacking = not reports and _lacks_nominative(verb, agent, nominatives, datives)
    if lacking and (freed := undo_compound(phrases, units)):
        freed.attach(verb, "obj")
        nominatives.insert(0, freed)
    if agent is not None:
        agent.label = "agt"
    elif verb.label != "agt" and (agent := _unmarked_agent(verb, nominatives, datives, reports)):
        agent.label = "agt"
        (datives if agent.case else nominatives).remove(agent)
    _assign_objects(verb, nominatives, datives, reports)


def _marked_agent(verb: Unit, marked: list[Unit], phrases: list[Unit]) -> Unit | None:
    """The doer if a marker shows it: the ergative, or कडून in a passive."""
    passive = "passive" in verb.features or verb.root == "होणे"
    # A noun of unknown kind is the doer only where the verb needs an ergative: not in मी बसने गेलो.
    ergative = verb.kind in TAKE_AN_OBJECT and not passive and verb.token.form in _ERGATIVE_FORMS
    needed = ergative and not _unmarked_pronouns(phrases)
    agents = [p for p in marked if (passive if p.case == "by" else needed or p.agency > 1)]
    return _likeliest_doer(agents)


def _likeliest_doer(phrases: list[Unit]) -> Unit | None:
    likeliest = None
    for phrase in phrases:
        if likeliest is None or phrase.agency > likeliest.agency:
            likeliest = phrase
    return likeliest


def _unmarked_pronouns(phrases: list[Unit]) -> list[Unit]:
    return [phrase for phrase in phrases if phrase.root in _NO_ERGATIVE and not phrase.case]


def _lacks_nominative(
    verb: Unit, agent: Unit | None, nominatives: list[Unit], datives: list[Unit]
) -> bool:
    if verb.kind not in TAKE_AN_OBJECT or verb.kind == "speech":
        return verb.is_finite and not nominatives and not agent
    # A dative may be the object, but not of giving, and a light verb needs its noun as well.
    needs_noun = verb.kind == "giving" or (verb.root in LIGHT_VERBS and not verb.complement)
    has_object = verb.inverted or (bool(datives) and not needs_noun)
    subject_is_bare = verb.is_finite and not agent and verb.token.form in _NOMINATIVE_FORMS
    needs_subject = subject_is_bare and "passive" not in verb.features
    return len(nominatives) < (not has_object) + needs_subject


def _unmarked_agent(
    verb: Unit, nominatives: list[Unit], datives: list[Unit], reports: bool
) -> Unit | None:
    if "passive" in verb.features or verb.kind in {"unaccusative", "dative"}:
        return None
    likeliest = _likeliest_doer(nominatives)
    if datives and verb.features & _DATIVE_MOODS and not (likeliest and likeliest.agency > 3):
        return datives[0]
    if likeliest is None or verb.kind == "intransitive":
        return None if datives and likeliest and _is_felt(verb, [likeliest]) else likeliest
    if verb.token.form == "perfect" and verb.kind != "speech":
        # The doer of a transitive perfect would be ergative, but these pronouns don't show it.
        unmarked = _unmarked_pronouns(nominatives)
        has_object = len(nominatives) > 1 or (bool(datives) and verb.kind == "transitive")
        if unmarked or not has_object or likeliest.agency < 2:
            return unmarked[0] if unmarked else None
    has_object = len(nominatives) > 1 or reports or bool(datives)
    return likeliest if likeliest.agency > 1 or (has_object and verb.is_finite) else None


def _assign_objects(verb: Unit, objects: list[Unit], datives: list[Unit], reports: bool) -> None:
    for phrase in objects:
        phrase.label = "obj"
    if verb.root in LIGHT_VERBS and verb.complement is None:
        verb.complement = _deed(objects)
    if len(objects) > 1 and verb.complement is None and verb.root in {"होणे", "बनणे", "ठरणे"}:
        objects[-1].label = "gol"
    if not datives and verb.complement is None:
        return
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


def _deed(objects: list[Unit]) -> Unit | None:
    """What a light verb does: the last action, or failing that the last thing."""
    deed = None
    for phrase in objects:
        if phrase.tag == "NOUN" and phrase.agency < 2:
            is_outranked = deed is not None and deed.kind == "action" and phrase.kind != "action"
            deed = deed if is_outranked else phrase
    return deed


def _is_felt(verb: Unit, objects: list[Unit]) -> bool:
    """As in तिला झोप आली: a thing comes or happens to someone."""
    return verb.root in {"येणे", "पडणे"} and any(phrase.agency < 2 for phrase in objects)
