"""Leaves the bulk of a shuffle in files, since a local runner holds every shuffle in memory."""

import os
import pickle
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

import apache_beam as beam

from ..models.io.storage import LocalStorage, writing_to
from .io.storage import is_url


@dataclass(frozen=True, slots=True)
class _Spilled:
    path: str
    start: int


class Spill(beam.PTransform):
    """Takes pairs of a key and a list, and gives them with the list's place in a file instead.

    They must be shuffled, or wait for a side input, before `unspilled` reads them. With no folder
    or a remote one, the lists stay: a cluster's shuffle is faster than an object store.
    """

    def __init__(self, folder: str | None, key: type = int) -> None:
        super().__init__()
        self._folder = folder
        self._type = beam.typehints.KV[key, Any]

    def expand(self, pairs: beam.PCollection) -> beam.PCollection:
        if self._folder and not is_url(self._folder):
            pairs |= beam.ParDo(_Write(LocalStorage(self._folder)))
        pairs.element_type = self._type
        return pairs


def unspilled(lists: Iterable[Any]) -> Iterator[Any]:
    """The items of all the lists."""
    for each in lists:
        if isinstance(each, _Spilled):
            with open(each.path, "rb") as file:
                file.seek(each.start)
                yield from pickle.load(file)
        else:
            yield from each


class _Write(beam.DoFn):
    """A file for each bundle, so that one that is retried leaves the other's places as they are."""

    def __init__(self, storage: LocalStorage) -> None:
        self._storage = storage

    def start_bundle(self) -> None:
        self._file: IO[bytes] | None = None

    def process(self, pair: Any) -> Iterator[Any]:
        key, items = pair
        with writing_to(self._storage):
            self._file = self._file or self._storage.create(f"spill-{uuid.uuid4().hex}")
            start = self._file.tell()
            pickle.dump(items, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        yield key, _Spilled(os.fspath(self._file.name), start)

    def finish_bundle(self) -> None:
        if self._file:
            self._file.close()
