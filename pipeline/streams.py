"""Checks a command line that asks for a stream, and starts the stream where its runner says."""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from apache_beam.options.pipeline_options import PipelineOptions

from ..models.errors import ParyayError
from ..models.formats import ReadOptions
from ..models.streams.journal import Journal, open_journal
from ..models.streams.names import KAFKA, is_stream, subscription_of
from ..models.streams.rounds import Round
from ..models.streams.subscriber import Subscriber
from ..models.streams.watcher import Watcher
from .destination import Destination, absolute
from .flags import settings_from
from .inputs import read_options
from .local_stream import LocalStream
from .runner import is_local
from .stream_job import StreamJob, read_stream

_Opener = Callable[[Journal], Callable[[], Round]]


def run_stream(
    arguments: argparse.Namespace, destination: Destination, options: PipelineOptions, window: int
) -> None:
    _check(arguments, options)
    (source,) = arguments.inputs
    reading, settings = read_options(arguments), settings_from(arguments)
    destination = replace(destination, inserts=True)
    if not is_local(options):
        # Workers read the folder again, to pick up new models.
        settings = replace(settings, models=settings.models and absolute(settings.models))
        StreamJob(read_stream(source), reading, settings, destination, window).run(options)
        return
    if "://" in destination.folder.path:
        raise ParyayError("a stream on this machine needs a local folder for --output")
    open_source = (
        _folder(source, reading, destination) if arguments.watch else _subscription(source, reading)
    )
    stream = LocalStream(settings, destination, options)
    destination.check_bigquery()
    try:
        with open_journal(Path(destination.folder.path)) as journal:
            print(
                f"Following {source}; Ctrl-C stops. Results: {destination.where_results()}",
                flush=True,
            )
            stream.follow(open_source(journal), journal, window)
    finally:
        destination.discard()


def _check(arguments: argparse.Namespace, options: PipelineOptions) -> None:
    source, *others = arguments.inputs
    if others:
        raise ParyayError(f"a stream takes one input, not {len(arguments.inputs)}")
    if arguments.overwrite:
        raise ParyayError("a stream adds to its folder; for a fresh start, choose another")
    if arguments.watch and is_stream(source):
        raise ParyayError(f"--watch follows a folder; {source} is followed without it")
    if arguments.watch and not is_local(options):
        raise ParyayError("--watch runs on this machine; on a cluster, use Kafka or Pub/Sub")
    if source.startswith(KAFKA) and is_local(options):
        raise ParyayError(
            "Kafka needs --runner=FlinkRunner or DataflowRunner; see docs/clusters.md"
        )


def _folder(name: str, reading: ReadOptions, destination: Destination) -> _Opener:
    folder = os.path.expanduser(name)
    if not os.path.isdir(folder):
        raise ParyayError(f"--watch follows a local folder, and {name} is not one")
    if not os.access(folder, os.R_OK | os.X_OK):
        raise ParyayError(f"can't read {name}: permission is denied")
    if destination.output is None:
        raise ParyayError("--watch needs --output, where it remembers what it has done")
    if Path(destination.folder.path).resolve().is_relative_to(Path(folder).resolve()):
        raise ParyayError(f"--output must be outside {name}, or results would be read as input")
    return lambda journal: Watcher(folder, reading, journal).take


def _subscription(address: str, reading: ReadOptions) -> _Opener:
    subscriber = Subscriber(subscription_of(address), reading)
    return lambda _: subscriber.take
