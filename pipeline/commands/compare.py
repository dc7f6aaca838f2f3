"""`paryay compare`"""

import argparse
import json
import os
import re
from pathlib import Path

from ...models.errors import ParyayError, RecordError
from ...models.formats import ReadOptions, read_text
from ...models.formats.encoding import check_characters
from ...models.labelling import Labeller
from ...models.output.tables import result_row
from ...models.records import Document
from ..flags import add_settings_arguments, settings_from
from ..review.terminal import print_result

_PATH = re.compile(
    r"(?:~?/|\.\.?[/\\]|[a-z]:\\)\S.*"  # It starts as paths do,
    r"|.*\S\.(?:txt|md|x?html?|pdf|docx?|odt|rtf|csv|jsonl?|xml|gz)"  # or ends as documents do,
    r"|(?=\S*[a-z])(?=\S*[/\\])\S+|\S+\.[a-z][a-z0-9]{1,4}",  # or is one word with a / or a suffix.
    re.IGNORECASE,
)
_LONGEST_PATH = 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the original: a text, or a file")
    parser.add_argument("suspect", metavar="SUSPECT", help="the one to check: a text, or a file")
    parser.add_argument("--text", action="store_true", help="take both as texts, never as paths")
    parser.add_argument("--encoding", help="of text files (default: detected)")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--html", metavar="FILE", type=Path, help="also write a page to send on")
    parser.add_argument("--pan", metavar="FILE", type=Path, help="also write PAN's XML")
    add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    source, suspect = (_read(side, arguments) for side in ("source", "suspect"))
    for output in filter(None, (arguments.html, arguments.pan)):
        if any(
            output.exists() and each.place and output.samefile(each.place)
            for each in (source, suspect)
        ):
            raise ParyayError(f"{output} is being compared; name another file to write to")
    labeller = Labeller(settings_from(arguments))
    result = labeller.compare(source.text, suspect.text)
    if arguments.html:
        from ..review.pages import comparison_page

        page = comparison_page(result, source, suspect, labeller.settings)
        arguments.html.write_text(page, encoding="utf-8")
    if arguments.pan:
        from ...models.passages import pan_xml

        names = source.id or "source", suspect.id or "suspect"
        arguments.pan.write_text(pan_xml(result, *names), encoding="utf-8")
    if arguments.json:
        print(json.dumps(result_row(result), ensure_ascii=False))
    else:
        print_result(result, source.text, suspect.text)
    return 0


def _read(side: str, arguments: argparse.Namespace) -> Document:
    """A file gives a document with its name for an id."""
    argument: str = getattr(arguments, side)
    if arguments.text or not (os.path.exists(argument) or _looks_like_path(argument)):
        return Document("", check_characters(argument, f"the {side}"))
    path = Path(argument)
    if not path.exists() or path.is_dir():
        fault = "is a folder" if path.is_dir() else "names no file"
        raise ParyayError(f"{argument!r} {fault}; to compare it as a text, add --text")
    try:
        text = read_text(path.name, path.read_bytes(), ReadOptions(encoding=arguments.encoding))
    except RecordError as error:
        raise ParyayError(f"{argument}: {error}") from error
    return Document(path.name, text, place=argument)


def _looks_like_path(argument: str) -> bool:
    return len(argument) <= _LONGEST_PATH and bool(_PATH.fullmatch(argument))
