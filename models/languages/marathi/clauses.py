"""Gives each verb its phrases, and joins the clauses of a sentence."""

from functools import cache

from .lexicon import Reading
from .tokens import Token
from .units import NOMINAL, TAKE_AN_OBJECT, VERBAL, Unit

# The later clause is the main one: जर ... तर, जेव्हा ... तेव्हा, ... म्हणून.
_LEADS_TO = {"then": "con", "when": "tim", "so": "rsn"}
_FOLLOWS = {"that": "obj", "because": "rsn", "namely": "cnt", "or": "or"}
_PARTICIPLE_REACH = 3

# Its verb, and the sense of the conjunction that opens it.
_Clause = tuple[Unit, str]


def attach_clauses(units: list[Unit]) -> list[Unit]:
    """Returns the verbs, inner ones first. A clause without one gets a copula with no word."""
    sentence = _Sentence()
    for unit in units:
        if unit.tag == "CONJ":
            sentence.add_conjunction(unit)
        elif unit.tag not in VERBAL:
            sentence.add_word(unit)
        elif unit.is_finite or unit is units[-1]:
            sentence.close_clause(unit)
        else:
            sentence.close_inner_clause(unit, _subject_claims(units, unit))
    if sentence.pending and not sentence.give_to_last_verb():
        sentence.close_clause(Unit(_no_verb()))
    if len(sentence.clauses) > 1:
        _join(sentence.clauses)
    return sentence.verbs


@cache
def _no_verb() -> Token:
    return Token("", "", Reading("", "AUX", "copula", form="finite"))


class _Sentence:
    """Read from the left: phrases wait until a verb comes to take them."""

    __slots__ = ("_awaits_noun", "_opener", "clauses", "pending", "verbs")

    def __init__(self) -> None:
        self.verbs: list[Unit] = []
        self.clauses: list[_Clause] = []
        self.pending: list[Unit] = []
        self._opener = ""
        self._awaits_noun = False  # The last pending phrase is a participle, or the like.

    def add_conjunction(self, unit: Unit) -> None:
        if not self.pending:
            self._opener = unit.kind

    def add_word(self, unit: Unit) -> None:
        if self.clauses and "quotative" in unit.features and not (self.pending or self._opener):
            self._opener = "thus"
            if unit.head is None:
                unit.tag = "PART"
                return
        if self._awaits_noun and _is_modified(unit, self.pending[-1]):
            _modify(self.pending.pop(), unit)
            self._awaits_noun = False
        if unit.head is None:
            self.pending.append(unit)
            self._awaits_noun = False
            if unit.pause:
                self.give_to_last_verb()

    def close_clause(self, verb: Unit) -> None:
        verb.arguments = self.pending
        self.verbs.append(verb)
        self.clauses.append((verb, self._opener))
        self.pending, self._opener, self._awaits_noun = [], "", False

    def close_inner_clause(self, verb: Unit, claims: tuple[str, ...]) -> None:
        start = _clause_start(verb, self.pending, claims)
        verb.arguments = self.pending[start:]
        self.verbs.append(verb)
        self.pending[start:] = [verb]
        self._awaits_noun = _is_adjectival(verb)

    def give_to_last_verb(self) -> bool:
        """Phrases may follow their verb, if nothing parts them: रामायण लिहिले तुलसीदासांनी."""
        if not self.clauses or self._opener or (verb := self.clauses[-1][0]).pause:
            return False
        verb.arguments = [*verb.arguments, *self.pending]
        verb.pause = self.pending[-1].pause
        self.pending = []
        return True


def _is_adjectival(verb: Unit) -> bool:
    if verb.form == "participle":
        return not verb.case
    return verb.case in {"gen", "within"}


def _is_modified(unit: Unit, verb: Unit) -> bool:
    if unit.tag not in NOMINAL or (verb.case and unit.agency and unit.case == "erg"):
        return False
    return unit.head is None or ("direct" not in verb.features and unit.case in {"gen", "within"})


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
    return unit.agency > (not unit.case) and unit.case in {"", "erg"} and unit.tag in NOMINAL


def _subject_claims(units: list[Unit], verb: Unit) -> tuple[str, ...]:
    """The cases in which the main verb after this one still wants a subject."""
    for unit in units[units.index(verb) + 1 :]:
        if unit.tag not in VERBAL:
            if unit.head is None and _is_subject(unit):
                return ()
        elif unit.is_finite:
            takes_ergative = unit.kind in TAKE_AN_OBJECT and "passive" not in unit.features
            return ("", "erg") if takes_ergative else ("",)
    return ("", "erg")


def _clause_start(verb: Unit, pending: list[Unit], claims: tuple[str, ...]) -> int:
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
                takes_ergative = "past" in verb.features and verb.kind in TAKE_AN_OBJECT
                return start - (takes_ergative and phrase.case == "erg")
            if phrase.case in claims and not (has_own_subject and not phrase.case):
                break
        elif start == 1 and taken and claims and _sets_the_scene(phrase):
            break
        start -= 1
    return start


def _sets_the_scene(phrase: Unit) -> bool:
    return phrase.kind == "time" or (phrase.case == "dat" and phrase.kind == "person")


def _join(clauses: list[_Clause]) -> None:
    top = previous = clauses[0][0]
    for verb, opener in clauses[1:]:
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
