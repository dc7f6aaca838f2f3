"""Speed and memory of `paryay label` as a whole process, beside a baseline and a release."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
from baseline import measures
from processes import PARYAY, Command, median_seconds, run

from paryay.models.io.readers import find_files, read_documents, read_pairs
from paryay.models.records import Document, Pair
from paryay.models.text import sentences, words

LEAST_WORDS = 3
MARATHI_PAIRS = 20_000


def news_sentences(folder: Path) -> list[str]:
    """Each sentence once, so that no cache can flatter."""
    records = chain.from_iterable(map(read_documents, find_files([folder])))
    texts = (record.text for record in records if isinstance(record, Document))
    found = dict.fromkeys(text[start:end] for text in texts for start, end in sentences(text))
    return [sentence for sentence in found if len(words(sentence)) >= LEAST_WORDS]


def labelled_pairs(path: Path) -> list[Pair]:
    return [pair for pair in read_pairs(path) if isinstance(pair, Pair)]


def neighbours(texts: Sequence[str], distance: int = 1) -> Iterator[tuple[str, str]]:
    return zip(texts[::2], texts[distance::2], strict=False)


def many_neighbours(texts: Sequence[str], count: int) -> Iterator[tuple[str, str]]:
    """More pairs than the sentences give at one use each, and no pair twice."""
    rounds = (neighbours(texts, distance) for distance in range(1, len(texts), 2))
    return islice(chain.from_iterable(rounds), count)


def write_pairs(path: Path, pairs: Iterable[tuple[str, str]]) -> int:
    count = 0
    with path.open("w", encoding="utf-8") as file:
        for count, (source, suspect) in enumerate(pairs, 1):
            record = {"id": str(count), "source": source, "suspect": suspect}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return count


def label_command(
    pairs: Path, *flags: object, program: Command = PARYAY, workers: int = 2
) -> Command:
    output = ["--output", pairs.with_name("out"), "--overwrite"]
    return [*program, "label", pairs, *output, "--workers", workers, *flags]


def baseline_command(pairs: Path, training: list[Pair]) -> Command:
    patterns: dict[str, list[list[float]]] = {}
    for pair in training:
        patterns.setdefault(str(pair.label), []).append(measures(pair.source, pair.suspect))
    np.savez(path := pairs.with_name("patterns.npz"), **patterns)
    return [*script("baseline.py"), pairs, path, pairs.with_name("baseline.avro")]


def script(name: str) -> Command:
    return [sys.executable, Path(__file__).with_name(name)]


def compare_speeds(title: str, count: int, commands: Mapping[str, Command], repeats: int) -> None:
    seconds = median_seconds(list(commands.values()), repeats)
    print(f"\n| {count:,} {title} pairs | seconds | pairs a second | times the first |")
    print("| --- | ---: | ---: | ---: |")
    for name, taken in zip(commands, seconds, strict=True):
        print(f"| {name} | {taken:.1f} | {count / taken:,.0f} | {seconds[0] / taken:.2f} |")
    sys.stdout.flush()


def malayalam(data: Path, pairs: Path, release: Path | None, repeats: int) -> None:
    count = write_pairs(pairs, neighbours(news_sentences(data / "news/malayalam")))
    commands = {
        "baseline": baseline_command(pairs, labelled_pairs(data / "dpil/ml-task2.xml")),
        "default": label_command(pairs),
        "`--method paper`": label_command(pairs, "--method", "paper"),
        "reading and writing alone": [*script("read_and_write.py"), pairs, pairs.parent],
    }
    if release:
        commands["release, default"] = label_command(pairs, program=[release])
        commands["release, paper"] = label_command(pairs, "--method", "paper", program=[release])
    compare_speeds("Malayalam", count, commands, repeats)


def marathi(data: Path, pairs: Path, release: Path | None, repeats: int) -> None:
    texts = news_sentences(data / "news/marathi")
    for pair in labelled_pairs(data / "mahaparaphrase/train.csv"):
        texts += pair.source, pair.suspect
    count = write_pairs(pairs, many_neighbours(list(dict.fromkeys(texts)), MARATHI_PAIRS))
    commands = {"release": label_command(pairs, program=[release])} if release else {}
    compare_speeds("Marathi", count, commands | {"default": label_command(pairs)}, repeats)


def compare_sizes(texts: list[str], pairs: Path) -> None:
    print("\n| pairs | workers | seconds | peak MB |\n| ---: | ---: | ---: | ---: |")
    for count, workers in ((100_000, 2), (1_000_000, 2), (1_000_000, 1)):
        write_pairs(pairs, many_neighbours(texts, count))
        seconds, peak = run(label_command(pairs, workers=workers), watch_memory=True)
        print(f"| {count:,} | {workers} | {seconds:.1f} | {peak / 2**20:,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--release", type=Path, help="the paryay command of another version")
    parser.add_argument("--repeats", type=int, default=3, help="the median is reported")
    parser.add_argument("--quick", action="store_true", help="leave out the million pairs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pairs = Path(folder, "pairs.jsonl")
        for measure in (malayalam, marathi):
            measure(arguments.data, pairs, arguments.release, arguments.repeats)
        if not arguments.quick:
            compare_sizes(news_sentences(arguments.data / "news/malayalam"), pairs)


if __name__ == "__main__":
    main()
