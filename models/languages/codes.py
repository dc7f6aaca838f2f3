"""Language names as people write them, and their ISO 639-1 codes."""

import re
from functools import lru_cache

from ..errors import RecordError
from .profile import profile, profiles

UNDETERMINED = "und"

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")


@lru_cache(maxsize=256)
def language_code(value: str) -> str:
    """Reads "Hindi", "HIN" and "hi-IN" as "hi". A well-formed code of any language passes."""
    name = value.strip().casefold()
    tag = _TAG.fullmatch(name)
    name = tag[1] if tag else name
    for code, known in profiles().items():
        if name in map(str.casefold, known.names):
            return code
    if not tag:
        raise RecordError("unknown language", f"{value[:40]!r}; give an ISO 639-1 code such as hi")
    return name


def language_name(code: str) -> str:
    return next(iter(profile(code).names), code)
