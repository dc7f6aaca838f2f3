"""Checks one document against an index, by the same steps as `scan` and without Beam."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..labelling import Labeller
from ..passages.candidates import visible_length
from ..passages.sides import united
from ..records import Document, Result
from ..text import check_text
from .arrays import Rows, by_bucket, joined
from .boilerplate import find_boilerplate
from .candidates import choose_candidates
from .fingerprints import document_key, fingerprint
from .hits import find_hits
from .index import KINDS, Day, Index
from .masking import Fetched, Span, masked, wanted_documents
from .matches import Match, is_match, is_same_page, member, oriented, pair_to_verify
from .texts import by_file, load_texts


class Finding(NamedTuple):
    """A match, the indexed document in it, and its passages' spans in the checked document."""

    match: Match
    other: Document
    other_is_source: bool
    spans: list[Span]


@dataclass(frozen=True)
class Checked:
    """`findings` has the largest first. `shared` is the share of the text in any of them."""

    findings: list[Finding]
    shared: float
    indexed_documents: int
    warnings: list[str]


def check_document(document: Document, index: Index, labeller: Labeller) -> Checked:
    """The index is only read. Give the labeller `for_documents(settings)`, as `scan` does.

    Raises:
        RecordError: The text can't be checked.
        ParyayError: There is no index, or it is damaged.
    """
    warnings = check_text(document.text)
    days = index.days()
    key = document_key(document)
    sides = [oriented(*pair) for pair in _candidates(key, document, index, days)]
    outcomes = labeller.label(pair_to_verify(*pair) for pair in sides)
    findings = [
        _finding(key, *pair, outcome)
        for pair, outcome in zip(sides, outcomes, strict=True)
        if isinstance(outcome, Result) and is_match(outcome)
    ]
    findings.sort(key=lambda each: -sum(end - start for start, end in each.spans))
    spans = united(span for finding in findings for span in finding.spans)
    shared = sum(visible_length(document.text[start:end]) for start, end in spans)
    indexed = sum(day.documents for day in days)
    return Checked(findings, shared / visible_length(document.text), indexed, warnings)


def _candidates(
    key: int, document: Document, index: Index, days: Sequence[Day]
) -> Iterator[tuple[Fetched, Fetched]]:
    def look_up(kind: str, rows: Rows) -> Rows:
        found = (index.look_up(days, kind, bucket, part["key"]) for bucket, part in by_bucket(rows))
        return joined(found, KINDS[kind])

    phrases, sentences = fingerprint([document], [key])
    boilerplate = find_boilerplate(sentences, look_up("sentences", sentences))
    hits = find_hits(phrases, look_up("phrases", phrases), with_each_other=False)
    requests = choose_candidates(hits.rows, boilerplate).requests
    wanted = wanted_documents(requests, boilerplate)
    own = dict(masked(key, document, wanted[key])) if wanted else {}
    for name, locations in by_file(look_up("locations", requests[requests["key"] != key])).items():
        for location, other in load_texts(index.storage, name, locations):
            if not is_same_page(document, other):
                ((candidate, fetched),) = masked(location.key, other, wanted[location.key])
                yield own[candidate], fetched


def _finding(checked: int, source: Fetched, suspect: Fetched, result: Result) -> Finding:
    match = Match(member(source), member(suspect), result)
    if suspect.key == checked:
        spans = [(each.suspect_start, each.suspect_end) for each in result.passages]
        return Finding(match, source.document, True, spans)
    spans = [(each.source_start, each.source_end) for each in result.passages]
    return Finding(match, suspect.document, False, spans)
