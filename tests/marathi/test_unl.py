import pickle
import re

import pytest

from paryay.models.errors import ParyayError
from paryay.models.languages.synonyms import Synonyms, load_synonyms
from paryay.models.languages.unl import Graph, Node, Relation, compare_graphs, format_graph
from paryay.models.languages.unl.drawing import matched_graphs


def graph(text):
    """Of one relation, or of one lone word."""
    match re.findall("[^(), ]+", text):
        case label, head, dependent:
            return Graph((Relation(label, Node(head), Node(dependent)),))
        case words:
            return Graph(lone_nodes=tuple(map(Node, words)))


def similarity(first, second, synonyms):
    return compare_graphs([first], [second], synonyms).similarity()[0]


def alike(word, other, synonyms):
    graphs = ([Graph(lone_nodes=(Node(each),))] for each in (word, other))
    return compare_graphs(*graphs, synonyms).words_matched().all()


def test_notation():
    write = Node("take part", "icl>do", ("entry", "present"))
    relations = Relation("agt", write, Node("Bharat", id="02")), Relation("qua", write, Node("7.5"))
    assert format_graph(Graph(relations, (Node('a "b"', "icl>thing"),))).splitlines() == [
        "{unl}",
        "agt(take part(icl>do).@entry.@present, Bharat:02)",
        'qua(take part(icl>do).@entry.@present, "7.5")',
        '[W] "a \\"b\\""(icl>thing) [/W]',
        "{/unl}",
    ]


@pytest.mark.parametrize(
    ("other", "kind", "expected"),
    [
        ("agt(सांगणे, माणूस)", "same", 1.75),
        ("obj(सांगणे, माणूस)", "relabelled", 0.75 / 2),
        ("agt(म्हणणे, मनुष्य)", "synonyms", 1.35 / 2),
        ("agt(सांगणे, माणुस)", "synonyms", 1.35 / 2),
        ("obj(सांगणे, मनुष्य)", "synonyms-relabelled", 0.6 / 2),
        ("agt(माणूस, सांगणे)", None, 0),
        ("agt(सांगणे, राजा)", None, 0),
    ],
)
def test_each_term_of_the_formula(other, kind, expected):
    graphs = graph("agt(सांगणे, माणूस)"), graph(other)
    assert similarity(*graphs, Synonyms()) == pytest.approx(expected)
    assert [side.edges[0].match for side in matched_graphs(*graphs, Synonyms())] == [kind, kind]


def test_graphs_without_relations_compare_by_their_words():
    house = graph("घर")
    assert similarity(house, house, Synonyms()) == 1.75
    assert similarity(house, graph("mod(घर, मोठा)"), Synonyms()) == 1.75 / 2
    assert similarity(house, graph("झाड"), Synonyms()) == 0
    assert similarity(graph(""), graph(""), Synonyms()) == 0


@pytest.mark.parametrize(
    ("word", "other", "expected"),
    [
        ("परिक्षा", "परीक्षा", True),
        ("फर्नांडिस", "फर्नाडीस", True),
        ("मायक्रोसॉफ्ट", "मायक्रोसॉप्ट", True),
        ("abcdef", "abdef", True),
        ("abcde", "abde", False),
        ("मदत करणे", "साहाय्य करणे", True),
        ("सुरक्षित", "असुरक्षित", False),
        ("100000", "100001", False),
        ("उत्पादन", "उत्पन्न", False),
        ("रमेश", "महेश", False),
    ],
)
def test_slips_match_but_other_words_do_not(word, other, expected):
    assert alike(word, other, Synonyms()) == alike(other, word, Synonyms()) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_file_in_either_layout(tmp_path, encoding):
    lines = "# mine\r\nraft: तराफा तरफा लाकडी_नाव\r\nabduct: null\r\nढोलकी, नाल\r\n"
    (tmp_path / "mine.txt").write_bytes(lines.encode(encoding))
    synonyms = pickle.loads(pickle.dumps(load_synonyms([tmp_path])))
    words, others = ["तराफा", "नाल", "माणूस"], ["लाकडी नाव", "ढोलकी", "मनुष्य", "raft"]
    found = {word: [other for other in others if alike(word, other, synonyms)] for word in words}
    assert found == {"तराफा": ["लाकडी नाव"], "नाल": ["ढोलकी"], "माणूस": ["मनुष्य"]}


def test_indowordnet_lists_load(shared_data):
    synonyms = load_synonyms([shared_data / "marathi" / "indowordnet" / "adj.txt"])
    assert alike("हजार", "सहस्र", synonyms)
    assert not alike("हजार", "सहस्र", Synonyms())


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), (b"\x80\x81 a b", "not UTF-8"), (b"one\ntwo\n", "two or more words")],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    path = tmp_path / "mine.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(ParyayError, match=f"mine.txt.*{message}"):
        load_synonyms([path])
