"""The flags that say what counts as reuse in documents."""

import argparse
from pathlib import Path

from ..models.errors import ParyayError, RecordError
from ..models.passages.settings import PassageSettings


def add_passage_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("documents")
    group.add_argument(
        "--min-words", type=int, default=0, metavar="N", help="drop passages of under N words"
    )
    group.add_argument(
        "--skip-quotations",
        action="store_true",
        help="leave out what the suspect has inside quotation marks",
    )
    group.add_argument(
        "--template",
        type=Path,
        metavar="FILE",
        help="leave out the text of this file, such as a question or a declaration",
    )
    group.add_argument(
        "--ugc",
        action="store_true",
        help="India's UGC 2018 rules: --min-words 14, --skip-quotations, and a level from 0 to 3",
    )


def passage_settings(arguments: argparse.Namespace) -> PassageSettings:
    return PassageSettings(
        min_words=arguments.min_words,
        skip_quotations=arguments.skip_quotations,
        template=_read_template(arguments.template) if arguments.template else "",
        ugc=arguments.ugc,
    )


def _read_template(path: Path) -> str:
    from ..models.formats import read_text  # Most runs have no template, and start faster.

    try:
        return read_text(path.name, path.read_bytes())
    except (OSError, RecordError) as error:
        raise ParyayError(f"can't read the template {path}: {error}") from error
