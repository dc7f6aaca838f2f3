import json
from random import Random

import pytest


def invent_pairs(count, labels=("P", "NP"), seed=0):
    """Pairs in a made-up language: P changes endings and order, and SP adds a clause."""
    random = Random(seed)
    syllables = [consonant + vowel for consonant in "bdgklmprsvz" for vowel in "aeiou"]

    def sentence():
        return ["".join(random.choices(syllables, k=3)) for _ in range(random.randint(5, 8))]

    for index in range(count):
        source, label = sentence(), labels[index % len(labels)]
        reworded = [word + random.choice(["", "m"]) for word in random.sample(source, len(source))]
        suspect = {"P": reworded, "SP": reworded + sentence(), "NP": source[:1] + sentence()}[label]
        yield {"source": " ".join(source), "suspect": " ".join(suspect), "label": label}


@pytest.fixture
def invented():
    return invent_pairs


@pytest.fixture
def write(tmp_path):
    def write_records(records, name="pairs.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding="utf-8")
        return path

    return write_records
