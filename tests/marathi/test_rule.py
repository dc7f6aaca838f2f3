import json
from dataclasses import replace

import numpy as np
import pytest

from paryay.models.errors import ParyayError
from paryay.models.judges.rule import RuleJudge
from paryay.models.judges.training.quartiles import format_paper_tables, paper_tables
from paryay.models.judges.training.rule import fit_thresholds
from paryay.models.languages.synonyms import Synonyms
from paryay.models.languages.unl import Graph, Node, Relation, compare_graphs
from paryay.models.measures import measure_all, prepare_sentences

# The worked example of Srivastava and Govilkar 2020.
PAPER_GRAPH = "mod WORD पर्यावरण, seq WORD साजरा, agt सण साजरा, aoj होळी सण"
PAPER_ROOTS = ["होळी सण साजरा करताना पर्यावरण काळजी घ्यावी", "पर्यावरण भान ठेवून होळी सण साजरा"]


def paper_graph(word):
    triples = map(str.split, PAPER_GRAPH.replace("WORD", word).split(","))
    return Graph(tuple(Relation(label, Node(head), Node(end)) for label, head, end in triples))


def test_the_papers_figures_on_its_own_graphs_and_roots():
    graphs = [[paper_graph(word)] for word in ("काळजी", "भान")]
    (unl,) = compare_graphs(*graphs, Synonyms()).similarity()
    # A language with no analyser leaves the paper's roots as they are.
    measures = measure_all(prepare_sentences(PAPER_ROOTS, "hi")) | {"unl": np.array([unl])}
    verdicts = RuleJudge().judge(measures)
    assert round(unl, 4) == 0.5833  # (2 + 1.5) / 6, which the paper prints as 0.59.
    assert round(verdicts.measures["overall"][0], 4) == 0.7477
    assert verdicts.labels == ["P"]


@pytest.mark.parametrize(
    ("source", "suspect", "label"),
    [
        (
            "होळीचा सण साजरा करतांना पर्यावरणाची काळजी घ्यावी.",
            "पर्यावरणाचे भान ठेवून होळीचा सण साजरा करावा.",
            "P",
        ),
        ("पुस्तक हा माणसाचा श्रेष्ठ मित्र आहे", "पुस्तक मनुष्याच्या जवळचा मित्र आहे", "P"),
        ("होळीच्या वेळी झोळी सद्गुणांनी भरावी", "होळीसाठी वाईट रुढी व प्रथांची मोळी बांधावी.", "NP"),
        *(
            (text, text, "P")
            for text in ("घर", "आणि", "नाही", "१२", "hello", "आज meeting cancel झाली")
        ),
        ("घर", "झाड", "NP"),
    ],
)
def test_labels_from_raw_text(source, suspect, label):
    assert RuleJudge().judge(measure_all(prepare_sentences([source, suspect], "mr"))).labels == [
        label
    ]


def given(statistical, unl):
    zeros = np.zeros(len(unl))
    return {
        "jaccard": zeros,
        "cosine": zeros,
        "char_cosine": np.array(statistical, float),
        "word_order": zeros + np.nan,
        "sumo": zeros,
        "unl": np.array(unl, float),
    }


def test_thresholds_zeros_and_scores():
    measures = given([1, 0.5, 0.5, 0.4, 1, 0], [1.75, 0.5, 0.4, 0.4, 0, 1])
    verdicts = RuleJudge().judge(measures)
    assert verdicts.labels == ["P", "P", "SP", "NP", "NP", "NP"]
    assert verdicts.scores == pytest.approx([1, 0.5, 0.45, 0.4, 0, 0])
    assert RuleJudge(semi_paraphrase=None).judge(measures).labels[2] == "NP"
    assert RuleJudge(unl_weight=0).judge(measures).labels[4] == "P"


@pytest.mark.parametrize("semi", [None, 0.7])
def test_fitting_finds_the_rule_that_made_the_labels(semi):
    random = np.random.default_rng(0)
    measures = given(random.random(600), 1.75 * random.random(600))
    truth = RuleJudge(unl_weight=0.8, paraphrase=1.1, semi_paraphrase=semi)
    labels = truth.judge(measures).labels
    fitted = fit_thresholds(measures, labels)
    assert fitted.judge(measures).labels == labels
    assert (fitted.unl_weight, fitted.paraphrase) == pytest.approx((0.8, 1.1), abs=0.02)
    assert RuleJudge.from_json(json.loads(json.dumps(fitted.to_json()))) == fitted


@pytest.mark.parametrize(
    "damage", [{"unl_weight": 2}, {"cosine": "sine"}, {"paraphrase": 9}, {"semi_paraphrase": 0.6}]
)
def test_settings_out_of_range_are_refused(damage):
    with pytest.raises(ValueError, match=r"its|identical"):
        RuleJudge.from_json(replace(RuleJudge(), **damage).to_json())


def test_tables_6_and_7():
    measures = given([1] * 7, [0.1, 0.2, 0.3, 0.4, 0.5, 0.0, 0.9])
    rows = paper_tables(measures, ["P"] * 5 + ["SP", "NP"], RuleJudge())
    unl = next(row for row in rows if row.name == "unl")
    assert unl.quartiles == pytest.approx((0.1, 0.2, 0.3, 0.4, 0.5))
    scores = (unl.accuracy, unl.precision, unl.recall, unl.f_measure)
    assert scores == pytest.approx((4 / 7, 3 / 4, 3 / 5, 2 / 3))
    assert "unl 0.571 0.750 0.600 0.667" in " ".join(format_paper_tables(rows).split())
    with pytest.raises(ParyayError, match="there are none"):
        paper_tables(measures, ["NP"] * 7, RuleJudge())
