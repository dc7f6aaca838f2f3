"""Reads a job's output folder back, whatever its format."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import fastavro

from ..errors import ParyayError
from .csv_cells import from_cells
from .tables import FORMAT_VERSION, Row, Table
from .writers import WRITERS

SUMMARY = "summary.json"
_LONGEST_CELL = 2**31 - 1


def read_summary(folder: Path) -> dict[str, Any] | None:
    """None where there is none: the folder of a stream, or of a run that didn't finish."""
    path = folder / SUMMARY
    if not path.exists():
        return None
    try:
        summary: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = summary["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise ParyayError(f"{path} is damaged: {error!r}") from error
    if is_newer:
        raise ParyayError(f"{folder} was written by a later version of paryay; upgrade to read it")
    return summary


def read_table(folder: Path, table: Table) -> Iterator[Row]:
    """Dates are datetimes from Avro, and ISO 8601 text from the other formats."""
    for path in sorted(folder.glob(f"{table.name}*")):
        if path.suffix[1:] in WRITERS:
            try:
                yield from _read_file(path, table)
            except (ValueError, KeyError, EOFError, IndexError, csv.Error) as error:
                raise ParyayError(f"{path} is damaged: {error!r}") from error


def _read_file(path: Path, table: Table) -> Iterator[Any]:
    if path.suffix == ".csv":
        csv.field_size_limit(_LONGEST_CELL)
        with path.open(encoding="utf-8-sig", newline="") as lines:
            yield from (from_cells(cells, table) for cells in csv.DictReader(lines, restval=""))
    else:
        with path.open("rb") as stream:
            yield from (
                fastavro.reader(stream) if path.suffix == ".avro" else map(json.loads, stream)
            )
