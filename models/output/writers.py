"""Writes a table's rows to a stream, in each format."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import IO, Protocol

import fastavro.write

from .csv_cells import csv_columns, to_cells
from .tables import FORMAT_VERSION, Row, Table

_AVRO_BLOCK_BYTES = 1 << 18


class RowWriter(Protocol):
    def write(self, row: Row, /) -> None: ...

    def flush(self) -> None: ...


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=datetime.isoformat)


def _avro_writer(stream: IO[bytes], table: Table) -> RowWriter:
    return fastavro.write.Writer(
        stream,
        table.schema,
        sync_interval=_AVRO_BLOCK_BYTES,
        metadata={"paryay.format_version": str(FORMAT_VERSION)},
    )


class _JsonLinesWriter:
    def __init__(self, stream: IO[bytes], table: Table) -> None:
        self._stream = stream

    def write(self, row: Row) -> None:
        self._stream.write(f"{to_json(row)}\n".encode())

    def flush(self) -> None:
        self._stream.flush()


class _CsvWriter:
    def __init__(self, stream: IO[bytes], table: Table) -> None:
        self._stream = stream
        self._line = io.StringIO()
        self._csv = csv.DictWriter(self._line, csv_columns(table))
        # Without the byte-order mark, Excel shows Indic text as gibberish.
        self._line.write("\ufeff")
        self._csv.writeheader()
        self._pass_on()

    def write(self, row: Row) -> None:
        self._csv.writerow(to_cells(row))
        self._pass_on()

    def flush(self) -> None:
        self._stream.flush()

    def _pass_on(self) -> None:
        self._stream.write(self._line.getvalue().encode())
        self._line.seek(0)
        self._line.truncate()


WRITERS: Mapping[str, Callable[[IO[bytes], Table], RowWriter]] = {
    "avro": _avro_writer,
    "jsonl": _JsonLinesWriter,
    "csv": _CsvWriter,
}
