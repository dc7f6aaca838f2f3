"""Where in BigQuery a table's rows go, and whether a row may go there."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import ParyayError, RecordError
from ..formats import reject
from ..formats.limits import MB
from ..output.tables import REJECTED, Row, Schema, Table, rejected_row
from ..output.writers import to_json
from .schema import REFUSED, columns, to_cells

# BigQuery takes 10 MB in a request to insert, and 100 MB in a row of a load job.
MAX_INSERT_BYTES = 9 * MB
MAX_LOAD_BYTES = 90 * MB
# A rejected row fits an insert even if every character is escaped as a surrogate pair.
_MAX_CONTENT_CHARACTERS = 700_000
_MAX_PLACE_CHARACTERS = 10_000

# These names go into SQL between backticks, so the pattern admits none.
_NAME = re.compile(r"((?:[a-z\d.-]+:)?[a-z][a-z\d-]*)[:.](\w+)\.([\w-]+)", re.ASCII)


@dataclass(frozen=True)
class BigQueryTable:
    project: str
    dataset: str
    name: str
    table: Table

    @classmethod
    def parse(cls, name: str, table: Table) -> "BigQueryTable":
        if not (parts := _NAME.fullmatch(name)):
            raise ParyayError(f"--bigquery must be PROJECT:DATASET.TABLE, not {name!r}")
        return cls(parts[1], parts[2], parts[3], table)

    def __str__(self) -> str:
        return f"{self.project}.{self.dataset}.{self.name}"

    @cached_property
    def columns(self) -> list[Schema]:
        return columns(self.table)

    def for_rejected(self) -> "BigQueryTable":
        return replace(self, name=f"{self.name}_{REJECTED.name}", table=REJECTED)

    def encode(self, row: Row, max_bytes: int) -> tuple[Row, int]:
        """Returns the row's cells and their size. Raises RecordError if they would be refused."""
        if self.table.name == REJECTED.name:
            content = row["content"] if isinstance(row["content"], str) else to_json(row["content"])
            row = row | {
                "place": row["place"][:_MAX_PLACE_CHARACTERS],
                "content": content[:_MAX_CONTENT_CHARACTERS],
            }
        cells = to_cells(row, self.columns)
        # As the client sends it, with six bytes for an Indic letter.
        size = len(json.dumps(cells))
        if size > max_bytes:
            raise RecordError(REFUSED, f"the row has {size:,} bytes, and at most {max_bytes:,} fit")
        return cells, size


def refused_row(row: Row, error: RecordError) -> Row:
    """A row of the rejected table that holds the whole result."""
    return rejected_row(reject(row.get("place") or row.get("id", ""), error, row))
