"""Finds the pairs of documents that are worth comparing. Only arrays of numbers are shuffled."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import apache_beam as beam
from apache_beam.metrics import Metrics

from ...models.corpus.arrays import Rows, joined
from ...models.corpus.boilerplate import BOILERPLATE, find_boilerplate
from ...models.corpus.candidates import choose_candidates, requests
from ...models.corpus.fingerprints import PHRASE, SENTENCE
from ...models.corpus.hits import HIT, find_hits
from ..composite import Composite
from ..label import METRICS
from ..output_folder import Receipt
from .fingerprint import RECEIPTS, Fingerprinted, in_buckets, keyed_by_bucket
from .workspace import Workspace

# The name of the receipts that count what was found and what was left out.
SEARCH = "search"
CHECKED = "checked"
REFERENCE = "reference"

Bucket = tuple[int, Mapping[str, Iterable[Rows]]]


class Found(NamedTuple):
    """PCollections. The first two hold (bucket, part of a table)."""

    requests: beam.PCollection
    boilerplate: beam.PCollection
    receipts: beam.PCollection


class FindCandidates(Composite):
    """Takes the `Fingerprinted` documents to check, and optionally a reference collection.

    With a reference, the documents are checked against it alone. Without one, they are checked
    against each other and the workspace's earlier days.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def expand(self, corpora: Mapping[str, Fingerprinted]) -> Found:
        hits = (
            {name: corpus.phrases for name, corpus in corpora.items()}
            | "ByPhrase" >> beam.CoGroupByKey()
            | "Hits" >> beam.FlatMap(_hits, self._workspace).with_outputs("rows", main=RECEIPTS)
        )
        boilerplate = (
            {name: corpus.sentences for name, corpus in corpora.items()}
            | "BySentence" >> beam.CoGroupByKey()
            | "Boilerplate"
            >> beam.FlatMap(_boilerplate, self._workspace).with_outputs("rows", main=RECEIPTS)
        )
        candidates = (
            {"hits": keyed_by_bucket(hits.rows), "boilerplate": keyed_by_bucket(boilerplate.rows)}
            | "ByDocument" >> beam.CoGroupByKey()
            | "Choose" >> beam.FlatMap(_choose).with_outputs("rows", main=RECEIPTS)
        )
        receipts = tuple(step[RECEIPTS] for step in (hits, boilerplate, candidates))
        return Found(keyed_by_bucket(candidates.rows), boilerplate.rows, receipts | beam.Flatten())


def counted(**counts: int) -> Receipt:
    """For the summary, and in Beam's metrics for those who watch a cluster."""
    for name, count in counts.items():
        Metrics.counter(METRICS, f"scan/{name}").inc(count)
    return Receipt(SEARCH, Counter({(name,): count for name, count in counts.items()}))


def _hits(element: Bucket, workspace: Workspace) -> Iterator[Any]:
    bucket, parts = element
    checked = joined(parts[CHECKED], PHRASE)
    yield from workspace.store("phrases", bucket, checked)
    reference = workspace.reference("phrases", bucket, parts.get(REFERENCE, ()), checked["key"])
    hits = find_hits(checked, reference, with_each_other=REFERENCE not in parts)
    yield from in_buckets("rows", hits.rows)
    yield counted(hot_keys=hits.hot_keys)


def _boilerplate(element: Bucket, workspace: Workspace) -> Iterator[Any]:
    bucket, parts = element
    checked = joined(parts[CHECKED], SENTENCE)
    yield from workspace.store("sentences", bucket, checked)
    reference = workspace.reference("sentences", bucket, parts.get(REFERENCE, ()), checked["key"])
    yield from in_buckets("rows", find_boilerplate(checked, reference))


def _choose(element: Bucket) -> Iterator[Any]:
    _, parts = element
    boilerplate = joined(parts["boilerplate"], BOILERPLATE)
    candidates = choose_candidates(joined(parts["hits"], HIT), boilerplate)
    yield from in_buckets("rows", requests(candidates.rows))
    yield counted(
        candidates=len(candidates.rows),
        capped_candidates=candidates.capped,
        boilerplate_sentences=len(set(boilerplate.tolist())),
        boilerplate_documents=len(set(boilerplate["key"].tolist())),
    )
