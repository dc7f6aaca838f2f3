from pathlib import Path

import pytest

from paryay.models.judges import select_model, shipped_models
from paryay.models.measures import measure_all, prepare_sentences

LINES = Path(__file__).with_name("cases.tsv").read_text("utf-8").splitlines()
CASES = [line.split("\t") for line in LINES if not line.startswith("#")]
MODELS = shipped_models()


def verdicts_on(texts, language, classes, method="best"):
    judge = select_model(MODELS, language, method, classes).load()
    pairs = prepare_sentences(texts, language, extended=method == "best", tables=judge.tables)
    return judge.judge(measure_all(pairs))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("language", "expected", "source", "suspect"), CASES)
def test_cases(language, expected, source, suspect, classes):
    verdicts = verdicts_on([source, suspect], language, classes)
    if expected in ("P", "NP"):
        assert (verdicts.labels, verdicts.differences) == ([expected], [()])
        assert (verdicts.reuse[0] > 0.5) == (expected == "P")
    else:
        assert verdicts.differences == [(expected,)]
        assert verdicts.labels != ["P"]
        assert verdicts.scores[0] < 0.5 < verdicts.reuse[0]


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("language", sorted({case[0] for case in CASES}))
def test_identical_words_are_a_paraphrase(language, classes, method):
    texts = [text for case in CASES if case[0] == language for text in (case[3], f"“{case[3]}”")]
    verdicts = verdicts_on(texts, language, classes, method)
    assert set(verdicts.labels) == {"P"}
    assert verdicts.scores.min() > 0.9


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_near_copy_is_a_paraphrase_for_the_pooled_model(classes, method):
    source = "The city council approved the new budget for schools and roads on Tuesday evening."
    suspect = source.replace("evening", "night")
    assert verdicts_on([source, suspect], "en", classes, method).labels == ["P"]
