"""Spares Beam from pickling large elements only to learn their size."""

import pickle
from typing import Any

import apache_beam as beam

from ..models.records import Pair

_BYTES_A_CHARACTER = 3


class _TextsCoder(beam.coders.Coder):
    """For a `Pair`, or anything else whose size is mostly its `texts`."""

    def encode(self, value: object) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> object:
        return pickle.loads(encoded)

    def estimate_size(self, value: Any) -> int:
        texts = (value.source, value.suspect) if isinstance(value, Pair) else value.texts
        return _BYTES_A_CHARACTER * sum(map(len, texts))


def register_rough_coder(*kinds: type) -> None:
    for kind in kinds:
        beam.coders.registry.register_coder(kind, _TextsCoder)
