"""Says in a sentence what a verdict rests on."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from ..records import Label, PassageKind, Result
from .words import Wording

_DIFFERENCES = {
    "negation": "one denies what the other says",
    "number": "the numbers differ",
    "roles": "who does what to whom is swapped",
}
_SENTENCE_VERDICTS: dict[Label, str] = {
    "P": "Paraphrase",
    "SP": "Semi-paraphrase",
    "NP": "Not a paraphrase",
}
_DOCUMENT_VERDICTS: dict[Label, str] = {
    "P": "Mostly reused",
    "SP": "Partly reused",
    "NP": "No reuse found",
}
_JUDGEMENTS: dict[Label, str] = {
    "P": "to say the same",
    "SP": "to overlap in part",
    "NP": "to say different things",
}


def verdict(result: Result) -> str:
    if result.reused_share is None:
        return _SENTENCE_VERDICTS[result.label]
    # With two classes, any reuse is P.
    is_little = result.label == "P" and result.reused_share < 0.5
    return _DOCUMENT_VERDICTS["SP" if is_little else result.label]


def sentence_reason(result: Result, source: Wording, suspect: Wording) -> str:
    overlap = _overlap(source, suspect)
    if result.differences:
        causes = _listed([_DIFFERENCES.get(name, name) for name in result.differences])
        return f"The suspect {overlap}, but {causes}."
    return f"The suspect {overlap}; the two are judged {_JUDGEMENTS[result.label]}."


def passage_reason(kind: PassageKind, source: Wording, suspect: Wording) -> str:
    if kind == "verbatim":
        return f"Copied word for word: {_counted(suspect.words, 'word')}."
    opening = "Reworded" if kind == "paraphrase" else "Copied with small changes"
    return f"{opening}: it {_overlap(source, suspect)}."


def document_reason(result: Result) -> str:
    if not result.passages:
        return "No passage of the suspect was found to copy or reword the source."
    counts = Counter(passage.kind for passage in result.passages)
    kinds = _listed(
        [
            _counted(counts[kind], f"{kind} passage")
            for kind in get_args(PassageKind)
            if counts[kind]
        ]
    ).replace("paraphrase", "paraphrased")
    return f"{percent(result.reused_share or 0)} of the suspect matches the source, in {kinds}."


def percent(share: float) -> str:
    """Never rounds some to none, or most to all."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "<1%" if share < 0.01 else ">99%"
    return f"{int(share * 100 + 0.5)}%"


def _overlap(source: Wording, suspect: Wording) -> str:
    if not suspect.kept:
        return "shares no word with the source"
    if suspect.kept == suspect.words == source.words:
        return f"has the source's words in {'another' if suspect.moved else 'the same'} order"
    order = ", in another order" if suspect.moved else ""
    if suspect.kept == suspect.words:
        return f"keeps {suspect.kept:,} of the source's {source.words:,} words{order} and adds none"
    return f"shares {suspect.kept:,} of its {suspect.words:,} words with the source{order}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
