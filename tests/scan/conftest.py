import json
import random

import pytest

from paryay.models.corpus.tables import CLUSTERS, MATCHES, OUTLETS
from paryay.models.output.reading import read_summary, read_table
from paryay.models.output.tables import DOCUMENTS, REJECTED


class Writer:
    """Makes up Devanagari prose that shares nothing by chance."""

    def __init__(self):
        self._random = random.Random(0)

    def word(self):
        choose = self._random.choice
        return "".join(choose("कखगघचछजझटठडतथदधपफबभयरलवशसह") + choose("ाीुेो") for _ in range(3))

    def sentence(self):
        return " ".join(self.word() for _ in range(12)) + "।"

    def text(self, sentences=4):
        return " ".join(self.sentence() for _ in range(sentences))

    def reworded(self, text):
        """Each sentence has its halves swapped and every fourth word replaced."""
        sentences = [sentence.split() for sentence in text.split("।")[:-1]]
        return " ".join(
            " ".join(w if n % 4 else self.word() for n, w in enumerate(words[6:] + words[:6])) + "।"
            for words in sentences
        )


@pytest.fixture
def write():
    return Writer()


class Output:
    def __init__(self, folder, code, out, err):
        self.code, self.out, self.err = code, out, err
        self.summary = read_summary(folder)
        self.matches, self.clusters, self.outlets, self.documents, self.rejected = (
            list(read_table(folder, table))
            for table in (MATCHES, CLUSTERS, OUTLETS, DOCUMENTS, REJECTED)
        )
        self.pairs = {(match["source_id"], match["suspect_id"]): match for match in self.matches}


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    def save(documents):
        path = tmp_path_factory.mktemp("input") / "documents.jsonl"
        path.write_text("".join(json.dumps(each) + "\n" for each in documents))
        return path

    return save


@pytest.fixture
def scan(paryay, save, tmp_path_factory):
    def scan(documents, *flags, workers=1):
        folder = tmp_path_factory.mktemp("output")
        ran = paryay("scan", save(documents), "--output", folder, "--workers", workers, *flags)
        return Output(folder, *ran)

    return scan
