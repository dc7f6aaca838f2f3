"""Reads the profiles: one TOML file a language, named by its ISO 639-1 code."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from ..text import words


@dataclass(frozen=True)
class Profile:
    """Word lists are normalised, and empty where the file has none.

    Attributes:
        names: What people call the language, its English name first.
        script: The Unicode name of its script.
        common_words: With `common_endings`, what tells it from others in the same script.
        has_analyser: Whether words are reduced to roots, and sentences to UNL graphs.
    """

    names: tuple[str, ...] = ()
    script: str = ""
    common_words: frozenset[str] = frozenset()
    common_endings: tuple[str, ...] = ()
    has_analyser: bool = False


def profile(language: str) -> Profile:
    """A language needs no profile: one without gets an empty one."""
    return profiles().get(language, Profile())


@cache
def profiles() -> Mapping[str, Profile]:
    folder = files(__package__).joinpath("profiles")
    return {
        file.name.removesuffix(".toml"): _parse(tomllib.loads(file.read_text("utf-8")))
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
    }


def _parse(fields: Mapping[str, Any]) -> Profile:
    return Profile(
        names=tuple(fields["names"]),
        script=fields.get("script", ""),
        common_words=frozenset(words(fields.get("common_words", ""))),
        common_endings=tuple(fields.get("common_endings", "").split()),
        has_analyser=fields.get("has_analyser", False),
    )
