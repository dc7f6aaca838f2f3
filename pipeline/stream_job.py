"""The graph of `paryay label` over a stream, for runners that can run one without end."""

from dataclasses import dataclass

import apache_beam as beam

from ..models.formats import ReadOptions
from ..models.output import tables
from ..models.output.tables import Row
from ..models.records import Pair
from ..models.settings import Settings
from ..models.streams.names import KAFKA, subscription_of
from ..transforms.kafka import ReadKafka
from ..transforms.label import CountRejected
from ..transforms.output_folder import OutputFolder
from ..transforms.pubsub import ReadPubSub
from ..transforms.stream import LabelMessages
from ..transforms.write_windows import WriteWindows


@dataclass(frozen=True)
class StreamJob:
    source: beam.PTransform
    read_options: ReadOptions
    settings: Settings
    folder: OutputFolder
    keep_texts: bool
    window_seconds: int

    def build(self, pipeline: beam.Pipeline) -> None:
        results, rejected, batches = (
            pipeline | "Read" >> self.source | LabelMessages(self.settings, self.read_options)
        )
        rows = {
            tables.LABELS.name: results | beam.Map(tables.result_row),
            tables.REJECTED.name: [rejected] | CountRejected() | beam.Map(tables.rejected_row),
        }
        if self.keep_texts:
            rows[tables.DOCUMENTS.name] = batches | beam.FlatMap(_text_rows)
        for table in (tables.LABELS, tables.REJECTED, tables.DOCUMENTS):
            if table.name in rows:
                rows[table.name] | WriteWindows(self.folder, table, self.window_seconds)


def read_stream(address: str) -> beam.PTransform:
    if address.startswith(KAFKA):
        servers, _, topic = address.removeprefix(KAFKA).partition("/")
        return ReadKafka(servers, topic)
    return ReadPubSub(subscription_of(address))


def _text_rows(pairs: list[Pair]) -> list[Row]:
    return [row for pair in pairs for row in tables.pair_rows(pair)]
