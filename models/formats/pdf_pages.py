"""A script: reads a PDF on standard input, and prints its pages as JSON.

PDFium is native code that is not thread-safe and unpacks streams of any size. In a process of its
own, with a cap on memory, a bad file costs one record and not a worker.
"""

import json
import sys
from contextlib import suppress
from typing import Any

MAX_MEMORY_BYTES = 2**30


def _describe(page: Any) -> dict[str, object]:
    from pypdfium2 import raw

    drawn = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]), None)
    description = {"text": page.get_textpage().get_text_range(), "drawn": drawn is not None}
    page.close()
    return description


def main() -> None:
    import pypdfium2

    with suppress(ImportError, ValueError, OSError):  # Windows and macOS have no such cap.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        pages = [_describe(page) for page in pypdfium2.PdfDocument(sys.stdin.buffer.read())]
    except pypdfium2.PdfiumError as error:
        json.dump({"error": str(error)}, sys.stdout)
    else:
        json.dump({"pages": pages}, sys.stdout)


if __name__ == "__main__":
    main()
