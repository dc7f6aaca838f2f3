"""Reads the word lists and rules in data/, whose format data/README.md gives."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..text import normalise

DATA = Path(__file__).with_name("data")
WORD_LISTS = ("closed.txt", "modifiers.txt", "nouns.txt", "names.txt")
ADJECTIVE_ENDINGS = ("ी", "े", "ं", "्या")
_COMMENT = re.compile(r"#.*")
_SECTION = re.compile(r"\[(.*?)\]([^\[]*)")
_LONG_LAST_SYLLABLE = re.compile(r"[ीू](?=[क-ह]$)")
_SHORT = {"ी": "ि", "ू": "ु"}


class Reading(NamedTuple):
    """What one word is, out of context.

    Attributes:
        root: Normalised.
        kind: A noun's class, a verb's frame or a conjunction's sense; empty if not known.
        suffixes: What was stripped, from the stem outwards.
        verb: The reading as a verb, if the word has a likelier one that is not.
    """

    root: str
    tag: str
    kind: str = ""
    case: str = ""
    form: str = ""
    features: frozenset[str] = frozenset()
    suffixes: tuple[str, ...] = ()
    verb: "Reading | None" = None


class StemRule(NamedTuple):
    replacements: tuple[str, ...]
    before_marker: str
    alone: str


class Lexicon:
    """Tables keyed by normalised text."""

    def __init__(self) -> None:
        self.spellings: dict[str, str] = {}
        self.words: dict[str, Reading] = {}
        self.obliques: dict[str, Reading] = {}
        self.noun_stems: dict[str, Reading] = {}
        for name in WORD_LISTS:
            self._add_words(name)
        self._add_adjective_forms()

        self.derivations = dict(self._entries("derivations.txt"))
        self.clitics = tuple(form for form, r in self._entries("markers.txt") if r.tag == "PART")
        self.markers = self._read_markers()
        self.place_cases = {f: r.case for f, r in self._entries("markers.txt") if r.tag == "ADV"}
        self.stem_rules = dict(_read_stem_rules())

        self.verb_endings = dict(self._entries("verb_endings.txt"))
        self.verb_stems: dict[str, Reading] = {}
        self.irregular_verbs: dict[str, tuple[Reading, str]] = {}
        self._add_verbs()

    def _entries(self, name: str) -> Iterator[tuple[str, Reading]]:
        text = _COMMENT.sub("", (DATA / name).read_text(encoding="utf-8"))
        for heading, body in _SECTION.findall(text):
            tag, *notes = heading.split()
            fields = dict(note.split("=") for note in notes if "=" in note)
            kind, case, form = (fields.get(field, "") for field in ("kind", "case", "form"))
            features = frozenset(note for note in notes if "=" not in note)
            for written, entry in zip(body.split(), normalise(body).split(), strict=True):
                word, _, root = entry.partition("=")
                root = root or word.partition("/")[0]
                if written != entry and not word.endswith("-"):
                    self.spellings.setdefault(root, written.rpartition("=")[2].partition("/")[0])
                yield word, Reading(root, tag, kind, case, form, features)

    def _add_words(self, name: str) -> None:
        for entry, reading in self._entries(name):
            word, _, stem = entry.partition("/")
            if word.endswith("-"):
                self.obliques.setdefault(word[:-1], reading)
                continue
            self.words.setdefault(word, reading)
            if reading.tag == "NOUN":
                # A long vowel shortens before an ending: पोलीस, पोलिसा-.
                stem = stem or _LONG_LAST_SYLLABLE.sub(lambda vowel: _SHORT[vowel[0]], word)
                self.noun_stems.setdefault(word, reading)
                self.noun_stems.setdefault(stem, reading)

    def _add_adjective_forms(self) -> None:
        for word, reading in list(self.words.items()):
            if reading.tag == "ADJ" and word.endswith("ा"):
                for ending in ADJECTIVE_ENDINGS:
                    self.words.setdefault(_join(word[:-1], ending), reading)

    def _read_markers(self) -> dict[str, Reading]:
        markers: dict[str, Reading] = {}
        for form, reading in self._entries("markers.txt"):
            if reading.tag == "POST":
                markers.setdefault(form, reading._replace(suffixes=(form,)))
        genitives = [form for form, reading in markers.items() if reading.case == "gen"]
        for form, reading in list(markers.items()):
            if reading.case != "gen" and "short" not in reading.features:
                for genitive in genitives:
                    stacked = Reading(form, "POST", case="gen", suffixes=(form, genitive))
                    markers.setdefault(form + genitive, stacked)
        return markers

    def _add_verbs(self) -> None:
        for infinitive, reading in self._entries("verbs.txt"):
            stem = infinitive.removesuffix("णे")
            self.verb_stems.setdefault(stem, reading)
            if stem.endswith("व"):
                self.verb_stems.setdefault(stem + "ि", reading)
        for root, plain, past, long in read_table("irregular_verbs.tsv"):
            reading = self.verb_stems[root.removesuffix("णे")]
            stems = {"ल": past.split(), "ा": (plain if long == "-" else long).split()}
            for ending in ("", *self.verb_endings):
                for stem in stems.get(ending[:1]) or plain.split():
                    self.irregular_verbs.setdefault(_join(stem, ending), (reading, ending))
        for root, *_ in read_table("irregular_verbs.tsv"):
            del self.verb_stems[root.removesuffix("णे")]


_AFTER_VOWEL = {"ू": "ऊ", "ु": "उ", "ी": "ई", "े": "ई", "ो": "वो"}


def _join(stem: str, ending: str) -> str:
    """Adds an ending as it is spelt there: जाऊन, खऱ्या, तशी."""
    if stem.endswith("र") and ending.startswith("्य"):
        return stem[:-1] + "ऱ" + ending
    if stem.endswith("स") and ending in ("ी", "्या"):
        return stem[:-1] + ("शी" if ending == "ी" else "शा")
    if stem[-1] in "ािीुूेो" and ending[:1] in _AFTER_VOWEL:
        return stem + _AFTER_VOWEL[ending[0]] + ending[1:]
    return stem + ending


def _read_stem_rules() -> Iterator[tuple[str, StemRule]]:
    for ending, replacements, *guesses in read_table("stems.tsv"):
        before_marker, alone = ({"0": "", "-": ending}.get(guess, guess) for guess in guesses)
        options = tuple(option.replace("0", "") for option in replacements.split())
        yield ending, StemRule(options, before_marker, alone)


def read_table(name: str) -> list[list[str]]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [[normalise(cell) for cell in row] for row in rows]


@cache
def lexicon() -> Lexicon:
    return Lexicon()


@cache
def mutual_predicates() -> frozenset[str]:
    """What two parties do to each other alike, so that swapping them changes nothing."""
    return frozenset(word for (words,) in read_table("mutual.tsv") for word in words.split())
