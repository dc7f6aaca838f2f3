"""A cache for work that is done once a word."""

from collections.abc import Callable, Hashable
from typing import TypeVar

CACHED_WORDS = 1 << 17

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")


class _Memo(dict[_Key, _Value]):
    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[_Key], _Value]) -> None:
        self._compute = compute

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= CACHED_WORDS:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def memoised(compute: Callable[[_Key], _Value]) -> Callable[[_Key], _Value]:
    """As `lru_cache`, but it starts afresh when full, so a hit is a dict's look-up and no more."""
    return _Memo(compute).__getitem__
