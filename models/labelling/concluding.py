"""After the join: from a batch's measures to its results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..judges import ModelFile
from ..judges.blend import Blend
from ..judges.verdicts import Verdicts
from ..measures import REPORTED, Measures
from ..passages import find_reuse
from ..records import Label, Result
from ..settings import Settings
from .preparing import Ledger

# Past this, array arithmetic differs with a batch's size and the processor.
_DECIMALS = 6


class Judged(NamedTuple):
    """A batch with a verdict on each of its sentence pairs."""

    ledger: Ledger
    measures: Measures
    verdicts: Verdicts
    blend: Blend | None


def judge(ledger: Ledger, measures: Measures, models: Sequence[ModelFile]) -> Judged:
    model = next(model for model in models if model.name == ledger.model)
    if len(measures["jaccard"]):
        verdicts = model.load().judge(measures)
    else:
        verdicts = Verdicts([], np.empty(0), np.empty(0), [])
    return Judged(ledger, measures, verdicts, model.blend if ledger.texts else None)


def conclude(judged: Judged, settings: Settings) -> list[Result]:
    """The results, in the ledger's order."""
    ledger, measures, verdicts, _ = judged
    whole_count = len(ledger.ids) - len(ledger.documents)
    results = [
        *_sentence_results(ledger, *_rows(measures, verdicts, slice(whole_count))),
        *_document_results(ledger, measures, verdicts, settings),
    ]
    if settings.classes == 2:
        return [_without_sp(result) if result.label == "SP" else result for result in results]
    return results


def _sentence_results(ledger: Ledger, measures: Measures, verdicts: Verdicts) -> Iterator[Result]:
    absent = np.full(len(verdicts.scores), np.nan)
    reported = {name: measures.get(name, absent) for name in REPORTED} | verdicts.measures
    table = np.column_stack(list(reported.values())).astype(np.float64).round(_DECIMALS)
    rows = np.where(np.isnan(table), np.array(None), table).tolist()
    scores = np.asarray(verdicts.scores, np.float64).round(_DECIMALS).tolist()
    named = map(dict, map(zip, repeat(tuple(reported)), rows))
    for index, (label, score, row) in enumerate(zip(verdicts.labels, scores, named, strict=True)):
        yield Result(
            id=ledger.ids[index],
            language=ledger.language,
            label=label,
            score=score,
            model=ledger.model,
            measures=row,
            differences=verdicts.differences[index],
            warnings=ledger.warnings.get(index, ()),
            place=ledger.places[index],
        )


def _document_results(
    ledger: Ledger, measures: Measures, verdicts: Verdicts, settings: Settings
) -> Iterator[Result]:
    start = len(ledger.ids) - len(ledger.documents)
    for index, (candidates, count) in enumerate(ledger.documents, start):
        own_measures, own_verdicts = _rows(measures, verdicts, slice(start, start + count))
        start += count
        reuse = find_reuse(candidates, own_verdicts, own_measures, settings.passages)
        yield Result(
            id=ledger.ids[index],
            language=ledger.language,
            label=reuse.label,
            score=round(reuse.score, _DECIMALS),
            model=ledger.model,
            measures={name: _rounded(value) for name, value in reuse.measures.items()},
            passages=tuple(replace(p, score=round(p.score, _DECIMALS)) for p in reuse.passages),
            reused_share=_rounded(reuse.reused_share),
            level=reuse.level,
            warnings=ledger.warnings.get(index, ()) + reuse.warnings,
            place=ledger.places[index],
        )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, _DECIMALS)


def _rows(measures: Measures, verdicts: Verdicts, rows: slice) -> tuple[Measures, Verdicts]:
    return {name: values[rows] for name, values in measures.items()}, Verdicts(
        labels=verdicts.labels[rows],
        scores=verdicts.scores[rows],
        reuse=verdicts.reuse[rows],
        differences=verdicts.differences[rows],
        measures={name: values[rows] for name, values in verdicts.measures.items()},
    )


def _without_sp(result: Result) -> Result:
    # Of documents, the two-class question is whether anything was reused.
    label: Label = "P" if result.passages else "NP"
    return replace(result, label=label)
