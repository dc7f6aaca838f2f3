"""Reads the profiles: one TOML file a language, named by its ISO 639-1 code."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Profile:
    """What a file leaves out is empty.

    Attributes:
        names: What people call the language, its English name first.
        script: The Unicode name of its script.
        has_analyser: Whether words are reduced to roots, and sentences to UNL graphs.
        grammar: The file's other lists, as typed. `Grammar` and `Numerals` describe and read them.
    """

    names: tuple[str, ...] = ()
    script: str = ""
    has_analyser: bool = False
    grammar: Mapping[str, str] = field(default_factory=dict)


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
        has_analyser=fields.get("has_analyser", False),
        grammar={
            name: text for name, text in fields.items() if name not in Profile.__annotations__
        },
    )
