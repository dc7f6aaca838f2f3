"""A script: reads a PDF on standard input, and prints its pages as JSON.

PDFium is native code that is not thread-safe and unpacks streams of any size. In a process of its
own, with a cap on memory, a bad file costs one record and not a worker.
"""

import json
import re
import sys
from contextlib import suppress
from typing import Any

MAX_MEMORY_BYTES = 2**30
_SPACE_AFTER_INDIC = re.compile("(?<=[\u0900-\u0d7f\u200c\u200d]) ")
_MAX_IMAGINED_SHARE = 0.9


def _text(page: Any) -> str:
    """Leaves out the spaces that PDFium imagines inside Indic words.

    It puts one wherever glyphs seem far apart, as they do after most vowel signs. Some programs
    write no spaces of their own, and then PDFium's are all there are.
    """
    from pypdfium2 import raw

    codes = (raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes)
    spaces = [space.start() for space in _SPACE_AFTER_INDIC.finditer(text)]
    imagined = {index for index in spaces if raw.FPDFText_IsGenerated(page, index)}
    if len(imagined) > _MAX_IMAGINED_SHARE * len(spaces):
        return text
    return "".join(letter for index, letter in enumerate(text) if index not in imagined)


def _describe(page: Any) -> dict[str, object]:
    from pypdfium2 import raw

    drawn = next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]), None)
    description = {"text": _text(page.get_textpage()), "drawn": drawn is not None}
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
