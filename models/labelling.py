"""The way of a pair: validate, analyse, prepare, and after its measures, judge and conclude.

`Labeller` and the Beam job call these same steps, a batch at a time.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from .across import Verdict, judge_across, not_compared, side_languages
from .errors import RecordError
from .io.readers import to_pair
from .judges import ModelFile, Verdicts, select_model
from .judges.blend import Blend, unsure_rows
from .languages import language_code
from .languages.synonyms import Synonyms
from .meaning.encoder import similarities
from .measures import REPORTED, Measures, SentencePairs, prepare_sentences
from .passages.reuse import find_reuse
from .passages.shortlist import Lead, Shortlist, shortlist
from .records import Label, Pair, Rejected, Result
from .rejection import reject
from .settings import PassageSettings, Settings
from .text.analysis import Text, analyse_texts, shared_language
from .text.splitting import MAX_SENTENCE_LENGTH

MOST_SENTENCES_JUDGED_WHOLE = 3
# Some measures cost the product of the two lengths.
MOST_CHARACTERS_JUDGED_WHOLE = 20 * MAX_SENTENCE_LENGTH
# Past this, array arithmetic differs with a batch's size and the processor.
_DECIMALS = 6
_FIELDS = ("id", "source", "suspect", "language", "label", "fields")


class AnalysedPair(NamedTuple):
    """`carried` is anything of the caller's. It comes out again beside the pair's outcome.

    A pair that was picked out of a corpus has the `lead` that found it.
    """

    record: Pair
    source: Text
    suspect: Text
    carried: Any = None
    lead: Lead | None = None


class Pending(NamedTuple):
    """What a pair's result will need of it."""

    id: str
    place: str
    languages: tuple[str, str]
    warnings: tuple[str, ...]
    carried: Any
    fields: Mapping[str, object]


@dataclass
class Manifest:
    """What the judge must know of a batch besides its measures. It crosses the join.

    The sentence pairs of a batch are those judged whole, then those of each document pair.

    Attributes:
        across: By their numbers, the verdicts on pairs in two languages, which replace the judge's.
        documents: Each with its shortlist and the number of its sentence pairs.
        texts: Of the pairs judged whole, only if an encoder will need them, as `blend` says.
    """

    language: str
    model: str
    whole: list[Pending] = field(default_factory=list)
    across: dict[int, Verdict] = field(default_factory=dict)
    documents: list[tuple[Pending, Shortlist, int]] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    blend: Blend | None = None


class Prepared(NamedTuple):
    manifest: Manifest
    sentences: SentencePairs


class Judged(NamedTuple):
    """A batch with a verdict on each of its sentence pairs."""

    manifest: Manifest
    measures: Measures
    verdicts: Verdicts
    blend: Blend | None


def validate(record: object) -> Pair | Rejected:
    """Gives a record that comes from a program the checks that one from a file gets."""
    if isinstance(record, Pair):
        return record if _is_from_a_reader(record) else to_pair(_fields(record), record.place)
    if isinstance(record, Rejected):
        return record
    if isinstance(record, Mapping):
        return to_pair(record, "")
    error = RecordError("not a pair", f"expected a Pair or a dict, not {type(record).__name__}")
    return reject("", error, repr(record))


def analyse_pairs(pairs: Sequence[Pair]) -> list[AnalysedPair]:
    texts = analyse_texts(text for pair in pairs for text in (pair.source, pair.suspect))
    return list(map(AnalysedPair, pairs, texts[::2], texts[1::2]))


def prepare(
    pairs: Sequence[AnalysedPair],
    settings: Settings,
    models: Sequence[ModelFile],
    synonyms: Synonyms | None,
) -> tuple[list[Prepared], list[tuple[Rejected, Any]]]:
    """Returns a batch for each language, and the pairs that can't be judged."""
    by_language: dict[str, list[AnalysedPair]] = defaultdict(list)
    rejected = []
    for pair in pairs:
        record, source, suspect, carried, _ = pair
        if fault := _fault("source", source, settings) or _fault("suspect", suspect, settings):
            rejected.append((reject(record.place, fault, _fields(record)), carried))
        else:
            language = record.language or settings.language or shared_language(source, suspect)
            by_language[language].append(pair)
    prepared = [
        _prepare_language(own, language, settings, models, synonyms)
        for language, own in by_language.items()
    ]
    return prepared, rejected


def judge(manifest: Manifest, measures: Measures, models: Sequence[ModelFile]) -> Judged:
    model = next(model for model in models if model.name == manifest.model)
    if len(measures["jaccard"]):
        verdicts = model.load().judge(measures)
    else:
        verdicts = Verdicts([], np.empty(0), np.empty(0), [])
    return Judged(manifest, measures, verdicts, manifest.blend if manifest.texts else None)


def revise(judged: Judged, encoder: Any) -> Judged:
    """Asks the encoder about the pairs that are in doubt.

    Sentences of document pairs are left alone: their operating point is set on the judge.
    """
    manifest, measures, verdicts, blend = judged
    if blend is None:
        return judged
    rows = unsure_rows(verdicts, blend.sure)
    rows = rows[rows < len(manifest.whole)]
    texts = [text for row in rows.tolist() for text in manifest.texts[2 * row : 2 * row + 2]]
    found = similarities(encoder, texts)
    return judged._replace(verdicts=blend.revise(verdicts, measures, rows, found))


def conclude(judged: Judged, settings: Settings) -> list[tuple[Result, Any]]:
    """Each result, with what its pair carried."""
    outcomes = [*_sentence_results(judged), *_document_results(judged, settings)]
    if settings.classes == 2:
        return [(_without_sp(result), carried) for result, carried in outcomes]
    return outcomes


def _fields(pair: Pair) -> dict[str, object]:
    return {
        name: value
        for name in _FIELDS
        if (value := getattr(pair, name)) not in (None, {}) or name in ("source", "suspect")
    }


def _is_from_a_reader(pair: Pair) -> bool:
    return (
        bool(pair.place)
        and type(pair.id) is type(pair.source) is type(pair.suspect) is str
        and (pair.language is None or _is_code(pair.language))
    )


def _is_code(language: object) -> bool:
    try:
        return isinstance(language, str) and language_code(language) == language
    except RecordError:
        return False


def _fault(side: str, text: Text, settings: Settings) -> RecordError | None:
    if settings.judge_as == "whole" and len(text.body) > MOST_CHARACTERS_JUDGED_WHOLE:
        limit = f"over {MOST_CHARACTERS_JUDGED_WHOLE:,} characters"
        return RecordError("too long", f"{side}: {limit} can be judged only as documents")
    return text.fault and RecordError(text.fault.reason, f"{side}: {text.fault.detail}")


def _prepare_language(
    pairs: list[AnalysedPair],
    language: str,
    settings: Settings,
    models: Sequence[ModelFile],
    synonyms: Synonyms | None,
) -> Prepared:
    model = select_model(models, language, settings.method, settings.classes)
    manifest = Manifest(language, model.name)
    most_sentences = _most_sentences_judged_whole(settings)
    whole: list[Text] = []
    picked, across = [], {}
    for record, source, suspect, carried, lead in pairs:
        own = side_languages(source, suspect, language, bool(record.language or settings.language))
        warnings = _warnings(source, suspect) + not_compared(source, suspect, own, settings)
        pending = Pending(record.id, record.place, own, warnings, carried, record.fields)
        if max(len(source.in_windows().spans), len(suspect.in_windows().spans)) <= most_sentences:
            if own[0] != own[1] and settings.by_meaning:
                across[len(manifest.whole)] = source, suspect, own
            manifest.whole.append(pending)
            whole += source, suspect
        else:
            listed, sentences = shortlist(source, suspect, settings, lead)
            manifest.documents.append((pending, listed, len(sentences) // 2))
            picked += sentences
    manifest.across = dict(zip(across, judge_across([*across.values()], settings), strict=True))
    texts = [text.body for text in whole]
    if blend := model.blend(settings.encoder):
        manifest.texts, manifest.blend = texts, blend
    return Prepared(
        manifest,
        prepare_sentences(
            texts + [each.text for each in picked],
            language,
            words=[text.words for text in whole] + [each.words for each in picked],
            extended=settings.method == "best",
            # Documents are aligned by `reuse`, which goes by wording.
            by_meaning=bool(whole) and model.load().by_meaning and not settings.wording_only,
            retired=model.needs_retired_measures,
            tables=model.load().tables,
            synonyms=synonyms,
        ),
    )


def _most_sentences_judged_whole(settings: Settings) -> int:
    if settings.judge_as == "whole":
        return MOST_CHARACTERS_JUDGED_WHOLE
    # What a reviewer asks to leave out can be left out only of documents.
    if settings.judge_as == "documents" or settings.passages != PassageSettings():
        return -1
    return MOST_SENTENCES_JUDGED_WHOLE


def _warnings(source: Text, suspect: Text) -> tuple[str, ...]:
    if not (source.warnings or suspect.warnings):
        return ()
    sides = {"source": source, "suspect": suspect}
    return tuple(f"{side}: {each}" for side, text in sides.items() for each in text.warnings)


def _sentence_results(judged: Judged) -> Iterator[tuple[Result, Any]]:
    manifest = judged.manifest
    measures, verdicts = _rows(judged, slice(len(manifest.whole)))
    absent = np.full(len(verdicts.scores), np.nan)
    reported = {name: measures.get(name, absent) for name in REPORTED} | verdicts.measures
    table = np.column_stack(list(reported.values())).astype(np.float64).round(_DECIMALS)
    rows = np.where(np.isnan(table), np.array(None), table).tolist()
    scores = np.asarray(verdicts.scores, np.float64).round(_DECIMALS).tolist()
    named = map(dict, map(zip, repeat(tuple(reported)), rows))
    judges = zip(verdicts.labels, scores, repeat(manifest.model), verdicts.differences)
    for number, (pending, verdict, row) in enumerate(
        zip(manifest.whole, judges, named, strict=True)
    ):
        label, score, model, differences = manifest.across.get(number, verdict)
        result = Result(
            id=pending.id,
            language=manifest.language,
            label=label,
            score=score,
            model=model,
            measures=row,
            differences=differences,
            warnings=pending.warnings,
            place=pending.place,
            source_language=pending.languages[0],
            suspect_language=pending.languages[1],
            fields=pending.fields,
        )
        yield result, pending.carried


def _document_results(judged: Judged, settings: Settings) -> Iterator[tuple[Result, Any]]:
    manifest = judged.manifest
    start = len(manifest.whole)
    for pending, listed, count in manifest.documents:
        measures, verdicts = _rows(judged, slice(start, start + count))
        start += count
        reuse = find_reuse(listed, verdicts, measures, settings)
        result = Result(
            id=pending.id,
            language=manifest.language,
            label=reuse.label,
            score=round(reuse.share, _DECIMALS),
            model=manifest.model,
            measures={name: _rounded(value) for name, value in reuse.measures.items()},
            passages=tuple(replace(p, score=round(p.score, _DECIMALS)) for p in reuse.passages),
            reused_share=_rounded(reuse.share),
            level=reuse.level,
            differences=reuse.differences,
            warnings=pending.warnings + reuse.warnings,
            place=pending.place,
            source_language=pending.languages[0],
            suspect_language=pending.languages[1],
            fields=pending.fields,
        )
        yield result, pending.carried


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, _DECIMALS)


def _rows(judged: Judged, rows: slice) -> tuple[Measures, Verdicts]:
    _, measures, verdicts, _ = judged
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
    return replace(result, label=label) if result.label == "SP" else result
