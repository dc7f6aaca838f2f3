"""Reused passages in a pair of documents.

`find_candidates` picks the sentence pairs worth measuring. Once a judge has scored them,
`find_reuse` makes passages of them and gives the verdict.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .settings import PassageSettings

if TYPE_CHECKING:
    from .candidates import Candidates, find_candidates
    from .pan import Plagdet, pan_xml, plagdet
    from .reuse import Reuse, find_reuse

__all__ = [
    "Candidates",
    "PassageSettings",
    "Plagdet",
    "Reuse",
    "find_candidates",
    "find_reuse",
    "pan_xml",
    "plagdet",
]

# The command line imports the settings before it has limited numpy's threads.
_LOADED_ON_USE = {
    **dict.fromkeys(("Candidates", "find_candidates"), ".candidates"),
    **dict.fromkeys(("Plagdet", "pan_xml", "plagdet"), ".pan"),
    **dict.fromkeys(("Reuse", "find_reuse"), ".reuse"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
