"""Validates records and gathers them into batches."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.utils.windowed_value import WindowedValue

from ..models.labelling.batching import Batcher
from ..models.labelling.validating import validate
from ..models.records import Pair, Rejected
from .composite import Composite

REJECTED = "rejected"
_GLOBAL_WINDOW = beam.window.GlobalWindow()


class BatchPairs(Composite):
    """`Pair | Mapping | Rejected` in; `list[Pair]` out as "batches", `Rejected` as "rejected".

    A batch closes when it is full or its bundle ends, and holds pairs of one window.
    """

    def expand(self, records: beam.PCollection) -> beam.pvalue.DoOutputsTuple:
        batching = _Batch() if records.windowing.is_default() else _BatchByWindow()
        batched = records | beam.ParDo(batching).with_outputs(REJECTED, main="batches")
        batched.batches.element_type = beam.typehints.List[Pair]
        batched.rejected.element_type = Rejected
        return batched


class _Batch(beam.DoFn):
    def start_bundle(self) -> None:
        self._open: dict[Any, Batcher] = defaultdict(Batcher)

    def process(self, record: object) -> Any:
        return self._add(record, _GLOBAL_WINDOW)

    def _add(self, record: object, window: Any) -> list[Any] | None:
        pair = validate(record)
        if isinstance(pair, Rejected):
            return [beam.pvalue.TaggedOutput(REJECTED, pair)]
        batcher = self._open[window]
        return [batcher.take()] if batcher.add(pair) else None

    def finish_bundle(self) -> Iterator[WindowedValue]:
        for window, batcher in self._open.items():
            if rest := batcher.take():
                yield WindowedValue(rest, window.max_timestamp(), [window])


class _BatchByWindow(_Batch):
    """Apart, because asking for the window doubles what Beam spends on each record."""

    def process(self, record: object, window: Any = beam.DoFn.WindowParam) -> Any:
        return self._add(record, window)
