import json
import sys

import pytest


@pytest.mark.parametrize("method", ["best", "paper"])
@pytest.mark.parametrize("labels", [("P", "NP"), ("P", "SP", "NP")])
def test_a_new_language_takes_only_data(paryay, write, invented, tmp_path, method, labels):
    records, folder = list(invented(90, labels)), tmp_path / "models"
    flags = "--language", "sw", "--method", method
    code, out, _ = paryay("train", write(records), "--output", folder, *flags)
    assert code == 0
    (path,) = folder.iterdir()
    assert path.name == f"sw-{method}-{len(labels)}.json"
    assert "Held out from training: accuracy" in out
    card = json.loads(path.read_text())["card"]
    assert (card["data"][0]["file"], card["scores"]["pairs"]) == ("pairs.jsonl", 90)
    assert records[0]["source"].split()[0] not in path.read_text()

    test = write(invented(90, labels, seed=1), "test.jsonl")
    _, out, err = paryay("evaluate", test, "--models", folder, "--json", *flags)
    scores = json.loads(out)["languages"]["sw"]
    assert scores["model"].startswith(path.stem)
    assert scores["accuracy"] > (0.9 if method == "best" else 0.7)
    assert not err


def test_training_again_gives_the_same_file(paryay, write, invented, tmp_path):
    command = "train", write(invented(40)), "--language", "sw", "--output", tmp_path / "m"
    paryay(*command)
    first = (tmp_path / "m/sw-best-2.json").read_bytes()
    assert "Replaced" in paryay(*command)[1]
    assert (tmp_path / "m/sw-best-2.json").read_bytes() == first


def test_what_is_left_out_is_counted(paryay, write, invented, tmp_path):
    odd = [
        {"source": "a b", "suspect": "c d", "label": "maybe"},
        {"source": "a b", "suspect": "!!", "label": "P"},
        {"source": "a b", "suspect": "c d", "label": "P", "language": "fr"},
    ]
    path = write([*invented(60, ("P", "SP", "NP")), *odd])
    flags = "--language", "sw", "--method", "paper", "--classes", 2
    code, out, err = paryay("train", path, "--output", tmp_path / "m", *flags)
    assert (code, err.count("1 left out for")) == (0, 3)
    assert "pairs.jsonl:61" in err
    assert "sw-paper-2.json" in out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda pairs: pairs[:12], "too few pairs"),
        (lambda pairs: pairs[:4] * 30, "too few pairs"),
        (lambda pairs: pairs[::2], "one class"),
        (lambda pairs: [*pairs, {**pairs[0], "suspect": "x", "label": "SP"}], "1 SP"),
        (lambda pairs: [{**each, "label": None} for each in pairs], "no labelled pairs"),
        (lambda pairs: [{**each, "language": "hi"} for each in pairs], "they are in hi"),
        (lambda pairs: [{**each, "source": "one text"} for each in pairs], "share"),
    ],
)
def test_unfit_data_gives_one_line(paryay, write, invented, tmp_path, change, message):
    path = write(change(list(invented(100))))
    code, _, err = paryay("train", path, "--language", "sw", "--output", tmp_path / "m")
    assert code == 2
    assert message in err.splitlines()[-1]
    assert not list(tmp_path.glob("m/*"))


def test_only_the_default_method_needs_the_extra(paryay, write, invented, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    command = "train", write(invented(40)), "--language", "sw", "--output", tmp_path / "m"
    assert ".[train]" in paryay(*command)[2]
    assert paryay(*command, "--method", "paper")[0] == 0
