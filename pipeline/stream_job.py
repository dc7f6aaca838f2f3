"""`paryay label` over a stream, on runners that can run a job without end."""

from dataclasses import dataclass, replace

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from ..models.errors import ParyayError
from ..models.formats import ReadOptions
from ..models.output import tables
from ..models.output.reading import SUMMARY
from ..models.output.tables import Row
from ..models.records import Pair
from ..models.settings import Settings
from ..models.streams.names import KAFKA, subscription_of
from ..transforms.kafka import ReadKafka
from ..transforms.label import CountRejected
from ..transforms.pubsub import ReadPubSub
from ..transforms.stream import LabelMessages
from ..transforms.write_windows import WriteWindows
from .destination import Destination
from .jobs import build_graph
from .runner import only_builds_graph, run_job


@dataclass(frozen=True)
class StreamJob:
    """`source` gives `(place, data)`."""

    source: beam.PTransform
    read_options: ReadOptions
    settings: Settings
    destination: Destination
    window_seconds: int

    def build(self, pipeline: beam.Pipeline) -> None:
        results, rejected, batches = (
            pipeline | "Read" >> self.source | LabelMessages(self.settings, self.read_options)
        )
        rows, rejected_rows, _ = self.destination.send_to_bigquery(
            results | beam.Map(tables.result_row),
            (rejected,) | CountRejected() | beam.Map(tables.rejected_row),
        )
        if self.destination.output:
            self._write(rows, tables.LABELS)
            self._write(rejected_rows, tables.REJECTED)
        if self.destination.keep_texts:
            self._write(batches | beam.FlatMap(_text_rows), tables.DOCUMENTS)

    def run(self, options: PipelineOptions) -> None:
        options.view_as(StandardOptions).streaming = True
        if only_builds_graph(options):
            build_graph(self.build, options)
            return
        if FileSystems.exists(FileSystems.join(self.destination.folder.path, SUMMARY)):
            raise ParyayError(
                f"{self.destination.output} holds a batch job's results; choose another folder"
            )
        # Only that it can be written: a stream adds to the files of its earlier runs.
        replace(self.destination.folder, overwrite=True).check()
        self.destination.check_bigquery()
        run_job(self.build, options)

    def _write(self, rows: beam.PCollection, table: tables.Table) -> None:
        rows | WriteWindows(self.destination.folder, table, self.window_seconds)


def read_stream(address: str) -> beam.PTransform:
    if address.startswith(KAFKA):
        servers, _, topic = address.removeprefix(KAFKA).partition("/")
        return ReadKafka(servers, topic)
    return ReadPubSub(subscription_of(address))


def _text_rows(pairs: list[Pair]) -> list[Row]:
    return [row for pair in pairs for row in tables.pair_rows(pair)]
