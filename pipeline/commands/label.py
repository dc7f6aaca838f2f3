"""`paryay label`"""

import argparse
import os

from apache_beam.options.pipeline_options import StandardOptions

from ...models.errors import ParyayError
from ...models.streams.names import is_stream
from ..flags import add_settings_arguments, settings_from
from ..inputs import add_read_arguments, read_options, resolve_inputs
from ..jobs import absolute, add_job_arguments, output_folder, print_faults, print_labels, run_batch
from ..label_job import LabelJob
from ..runner import is_local, pipeline_options, run_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="files, folders or globs")
    add_job_arguments(parser)
    add_settings_arguments(parser)
    add_read_arguments(parser, documents=False)


def run(arguments: argparse.Namespace) -> int:
    options = pipeline_options(arguments.beam_flags, arguments.workers)
    if is_stream(arguments.inputs[0]):
        from ..stream_job import StreamJob, read_stream

        options.view_as(StandardOptions).streaming = True
        source, settings = read_stream(arguments.inputs[0]), settings_from(arguments)
        folder, texts = output_folder(arguments), not arguments.no_texts
        run_job(
            StreamJob(source, read_options(arguments), settings, folder, texts, 5).build, options
        )
        return 0
    files = resolve_inputs(arguments.inputs)
    job = LabelJob(
        files=files if is_local(options) else list(map(absolute, files)),
        read_options=read_options(arguments),
        settings=settings_from(arguments),
        folder=output_folder(arguments),
        keep_texts=not arguments.no_texts,
    )
    summary = run_batch(job.build, job.folder, options)
    if summary is None:
        return 0
    print_labels(summary["labels"])
    print_faults(summary, arguments.output)
    if not summary["processed"]:
        raise ParyayError(f"none of the {summary['read']:,} records read could be labelled")
    results = os.path.join(arguments.output, f"labels*.{arguments.format}")
    print(f"Labelled {summary['processed']:,} of {summary['read']:,} pairs. Results: {results}")
    return 0
