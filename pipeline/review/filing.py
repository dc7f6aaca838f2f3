"""The files of a class's check: its tables, its report, and a page for each document."""

import io
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from ...models.corpus.checking import Check, Checked
from ...models.errors import ParyayError
from ...models.io.output import SUMMARY, WRITERS, is_table_file, read_summary, to_json
from ...models.io.storage import PARTIAL, LocalStorage, publish, writing_to
from ...models.io.tables import (
    FORMAT_VERSION,
    MATCHES,
    REJECTED,
    VERDICTS,
    Row,
    Table,
    rejected_row,
)
from ...models.records import Rejected
from .names import ShortNames
from .pages import page
from .verdicts import PAGES, class_view, document_page_view, page_names, run_view
from .views import View

REPORT = "report.html"


class Filing:
    """A finished check, as it is shown and kept."""

    def __init__(self, check: Check, checked: Sequence[Checked]) -> None:
        self._checked = checked
        self._matches = [match for each in checked for match in each.matches()]
        self._rejected = [
            x.record for x in checked if isinstance(x.record, Rejected)
        ] + check.unread
        self.rows = [each.verdict.row() for each in checked]
        read = len(checked) + len(check.library) + len(check.unread)
        self.summary = {
            "format_version": FORMAT_VERSION,
            "job": "check",
            "date": datetime.now(UTC).isoformat(timespec="seconds"),
            "version": version("paryay"),
            "read": read,
            "processed": read - len(self._rejected),
            "rejected": len(self._rejected),
            "rejections": Counter(each.reason for each in self._rejected),
            "reference": len(check.library),
            "indexed": check.indexed,
            "matches": len(self._matches),
            "library_warnings": check.library_warnings(),
            "question": check.question,
            "models": sorted({match.result.model for match in self._matches}),
            "settings": asdict(check.settings),
        }

    def report(self) -> View:
        return class_view(self.rows, self.summary)

    def pages(self) -> Iterator[View]:
        names, run = ShortNames(self.rows), run_view(self.summary)
        return (document_page_view(each, names, run) for each in self._checked)

    def files(self, file_format: str) -> Iterator[tuple[str, bytes]]:
        """Each name with its content, the summary last."""
        tables = _table(VERDICTS, self.rows, file_format)
        tables |= _table(MATCHES, (match.row() for match in self._matches), file_format)
        if self._rejected:
            tables |= _table(REJECTED, map(rejected_row, self._rejected), "jsonl")
        pages = page_names(self.rows)
        yield from tables.items()
        for name, view in zip(pages, self.pages(), strict=True):
            yield name, page("verdict", view).encode()
        yield REPORT, page("class", self.report()).encode()
        listed = {"files": sorted(tables), "pages": pages}
        yield SUMMARY, to_json(self.summary | listed, indent=2).encode()


def _table(table: Table, rows: Iterable[Row], file_format: str) -> dict[str, bytes]:
    stream = io.BytesIO()
    writer = WRITERS[file_format](stream, table)
    for row in rows:
        writer.write(row)
    writer.flush()
    return {f"{table.name}-00000-of-00001.{file_format}": stream.getvalue()}


class ClassFolder:
    """Raises ParyayError now, and not after the work, if the folder can't take the results."""

    def __init__(self, path: str, *, overwrite: bool) -> None:
        if "://" in path:
            raise ParyayError(f"check writes to a folder on this machine, not to {path}")
        self._storage = LocalStorage(path)
        self._drafts = f"{PARTIAL}{secrets.token_hex(6)}/"
        self._storage.write(f"{self._drafts}probe", b"")
        self._storage.delete(self._drafts)
        if self._earlier() and not overwrite:
            raise ParyayError(
                f"{path} holds earlier results; choose another folder, or pass --overwrite"
            )

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Earlier results give way only when all the new are written."""
        drafts = {}
        try:
            for name, content in files:
                drafts[self._drafts + name] = name
                self._storage.write(self._drafts + name, content)
            with writing_to(self._storage):
                for name in self._earlier():
                    self._storage.delete(name)
                publish(self._storage, drafts)
        finally:
            self._storage.delete(self._drafts)

    def _earlier(self) -> list[str]:
        """Of pages, only those that a check wrote: a reviewer may have saved hers beside them."""
        names = self._storage.names("")
        listed = (read_summary(Path(self._storage.root)) or {}).get("pages", [])
        pages = {f"{PAGES}/{name}" for name in self._storage.names(PAGES)}.intersection(listed)
        return [x for x in (SUMMARY, REPORT) if x in names] + [
            *filter(is_table_file, names),
            *pages,
        ]
