"""Reads the word lists and rules in data/, whose format data/README.md gives."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from sys import intern
from typing import NamedTuple, TypeVar

from ...text import normalise

DATA = Path(__file__).with_name("data")
WORD_LISTS = ("closed.txt", "modifiers.txt", "nouns.txt", "names.txt")
ADJECTIVE_ENDINGS = ("ी", "े", "ं", "्या")
_COMMENT = re.compile(r"#.*")
_SECTION = re.compile(r"\[(.*?)\]([^\[]*)")
_SHORT = {"ी": "ि", "ू": "ु"}
_AFTER_VOWEL = {"ू": "ऊ", "ु": "उ", "ी": "ई", "े": "ई", "ो": "वो"}

Value = TypeVar("Value")
Features = frozenset[str]
_Trie = dict[str, "_Trie"]
_END = ""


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
    features: Features = frozenset()
    suffixes: tuple[str, ...] = ()
    verb: "Reading | None" = None

    def with_feature(self, feature: str) -> "Reading":
        root, tag, kind, case, form, features, suffixes, verb = self
        return Reading(root, tag, kind, case, form, features | {feature}, suffixes, verb)


class StemRule(NamedTuple):
    replacements: tuple[str, ...]
    before_marker: str
    alone: str


class Suffixes(dict[str, Value]):
    """A table that also finds which of its keys end a word. Don't change it once made."""

    def __init__(self, entries: Iterable[tuple[str, Value]]) -> None:
        super().__init__(entries)
        self._trie: _Trie = {}  # Of the keys, from their ends.
        for suffix in self:
            node = self._trie
            for letter in reversed(suffix):
                node = node.setdefault(letter, {})
            node[_END] = {}

    def splits(self, word: str) -> list[tuple[str, Value]]:
        """What stands before each suffix that the word has, and its value; longest first."""
        found = []
        node, cut = self._trie, len(word) - 1
        while cut > 0 and (letter := word[cut]) in node:
            node = node[letter]
            if _END in node:
                found.append((word[:cut], self[word[cut:]]))
            cut -= 1
        found.reverse()
        return found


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

        self.derivations = Suffixes(self._entries("derivations.txt"))
        markers = list(self._entries("markers.txt"))
        self.clitics = tuple(form for form, reading in markers if reading.tag == "PART")
        self.place_cases = {form: reading.case for form, reading in markers if reading.tag == "ADV"}
        self.markers = Suffixes(_stack_markers([r for _, r in markers if r.tag == "POST"]))
        self.stem_rules = Suffixes(_read_stem_rules())

        self.verb_endings = Suffixes(self._entries("verb_endings.txt"))
        self.verb_stems: dict[str, Reading] = {}
        self.irregular_verbs: dict[str, tuple[Reading, str]] = {}
        self._add_verbs()

    def _entries(self, name: str) -> Iterator[tuple[str, Reading]]:
        text = _COMMENT.sub("", (DATA / name).read_text(encoding="utf-8"))
        for heading, body in _SECTION.findall(text):
            # Interned, so that the rules' tests of these names come down to comparing addresses.
            tag, *notes = map(intern, heading.split())
            fields = dict(note.split("=") for note in notes if "=" in note)
            kind, case, form = (intern(fields.get(field, "")) for field in ("kind", "case", "form"))
            features = frozenset(note for note in notes if "=" not in note)
            for written in body.split():
                entry = normalise(written)  # Faster by the word, since most need no change.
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
                self.noun_stems.setdefault(word, reading)
                if stem:
                    self.noun_stems.setdefault(stem, reading)
                elif word[-2:-1] in _SHORT:  # A long vowel shortens: पोलीस, पोलिसा-.
                    self.noun_stems.setdefault(word[:-2] + _SHORT[word[-2]] + word[-1], reading)

    def _add_adjective_forms(self) -> None:
        for word, reading in list(self.words.items()):
            if reading.tag == "ADJ" and word.endswith("ा"):
                for ending in ADJECTIVE_ENDINGS:
                    self.words.setdefault(_join(word[:-1], ending), reading)

    def _add_verbs(self) -> None:
        for infinitive, reading in self._entries("verbs.txt"):
            stem = infinitive.removesuffix("णे")
            self.verb_stems.setdefault(stem, reading)
            if stem.endswith("व"):
                self.verb_stems.setdefault(stem + "ि", reading)
        for root, plain, past, long in read_table("irregular_verbs.tsv"):
            reading = self.verb_stems.pop(root.removesuffix("णे"))
            stems = {"ल": past.split(), "ा": (plain if long == "-" else long).split()}
            plain_stems = plain.split()
            for ending in ("", *self.verb_endings):
                for stem in stems.get(ending[:1], plain_stems):
                    self.irregular_verbs.setdefault(_join(stem, ending), (reading, ending))


def _join(stem: str, ending: str) -> str:
    """Adds an ending as it is spelt there: जाऊन, खऱ्या, तशी."""
    last = stem[-1]
    if last == "र" and ending.startswith("्य"):
        return stem[:-1] + "ऱ" + ending
    if last == "स" and ending in ("ी", "्या"):
        return stem[:-1] + ("शी" if ending == "ी" else "शा")
    if last in "ािीुूेो" and ending[:1] in _AFTER_VOWEL:
        return stem + _AFTER_VOWEL[ending[0]] + ending[1:]
    return stem + ending


def _stack_markers(markers: list[Reading]) -> Iterator[tuple[str, Reading]]:
    """Each marker, and each with a genitive after it: साठीचा."""
    genitives = [marker.root for marker in markers if marker.case == "gen"]
    for marker in markers:
        form = marker.root
        if marker.case != "gen" and "short" not in marker.features:
            for genitive in genitives:
                yield form + genitive, Reading(form, "POST", case="gen", suffixes=(form, genitive))
        yield form, marker._replace(suffixes=(form,))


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
