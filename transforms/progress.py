"""Counts that local workers share with the launcher, since Beam's metrics come only at the end."""

import mmap
from typing import ClassVar


class Progress:
    """Make one at import time, so that forked workers inherit its memory.

    Workers add without a lock, so the count can fall a little short.
    """

    all: ClassVar[list["Progress"]] = []

    def __init__(self, what: str) -> None:
        self.what = what
        self._cell = memoryview(mmap.mmap(-1, 8)).cast("q")
        self.all.append(self)

    @property
    def count(self) -> int:
        return self._cell[0]

    def add(self, count: int) -> None:
        self._cell[0] += count

    def reset(self) -> None:
        self._cell[0] = 0
