"""Times the Marathi enconverter from raw text to graph, on one core, in CPU seconds."""

import argparse
import csv
import time
from pathlib import Path

from paryay.models.languages.marathi import analyse, enconvert, skeletons
from paryay.models.languages.unl import Vocabulary
from paryay.models.text import words


def read_sentences(data: Path) -> list[str]:
    """News sentences, each once. Only the first of a pair, since the second repeats its words."""
    found = []
    for name in ("train.csv", "val.csv"):
        with (data / "mahaparaphrase" / name).open(encoding="utf-8", newline="") as file:
            found += [row["Sentence1"] for row in csv.DictReader(file)]
    return list(dict.fromkeys(found))


def seconds(work, items: list) -> float:
    start = time.process_time()
    for item in items:
        work(item)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    sentences = read_sentences(parser.parse_args().data)
    print(f"Loading the word lists: {seconds(enconvert, ['तो आला']):.3f} s")
    runs = {
        "graph, starting with empty word caches": seconds(enconvert, sentences),
        "graph, every word seen before": seconds(enconvert, sentences),
        "graph and each word's analysis (`analyse`)": seconds(analyse, sentences),
        "skeleton, as labelling needs it": seconds(
            lambda batch: skeletons(batch, Vocabulary()), [sentences]
        ),
    }
    length = sum(len(words(sentence)) for sentence in sentences) / len(sentences)
    print(f"{len(sentences):,} sentences of {length:.1f} words\n")
    print("| from raw text to | sentences a second | words a second |\n| --- | --- | --- |")
    for name, taken in runs.items():
        rate = len(sentences) / taken
        print(f"| {name} | {rate:,.0f} | {rate * length:,.0f} |")


if __name__ == "__main__":
    main()
