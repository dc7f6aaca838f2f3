"""The graph of `paryay label` over files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import apache_beam as beam

from ..models.formats import ReadOptions
from ..models.output import tables
from ..models.output.tables import Row
from ..models.records import Pair
from ..models.settings import Settings
from ..transforms import LabelPairs, ReadPairs
from ..transforms.output_folder import OutputFolder
from ..transforms.repeats import CountRepeatedIds
from ..transforms.write import Count, Publish, WriteTable
from .jobs import READ, summarise


@dataclass(frozen=True)
class LabelJob:
    files: Sequence[str]
    read_options: ReadOptions
    settings: Settings
    folder: OutputFolder
    keep_texts: bool

    def build(self, pipeline: beam.Pipeline) -> None:
        records = pipeline | ReadPairs(self.files, self.read_options)
        results, rejected = records | LabelPairs(self.settings)
        receipts = [
            records | Count(READ),
            records | CountRepeatedIds(),
            results | beam.Map(tables.result_row) | WriteTable(self.folder, tables.LABELS),
            rejected | beam.Map(tables.rejected_row) | WriteTable(self.folder, tables.REJECTED),
        ]
        if self.keep_texts:
            texts = records | beam.FlatMap(_text_rows)
            receipts.append(texts | WriteTable(self.folder, tables.DOCUMENTS))
        summary = partial(summarise, "label", self.settings, tables.LABELS)
        receipts | Publish(self.folder, [tables.LABELS], summary)


def _text_rows(record: object) -> Sequence[Row]:
    return tables.pair_rows(record) if isinstance(record, Pair) else ()
